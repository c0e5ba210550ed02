export type TestStatus = 'pass' | 'fail' | 'skip';

export interface TestResult {
  /** The groups and the name, joined by ` > `. */
  name: string;
  status: TestStatus;
}

export interface TestReport {
  tests: TestResult[];
  /** The runner reached its own end, and its totals agree with the results. */
  complete: boolean;
}

export function fullName(...parts: (string | undefined)[]): string {
  return parts
    .map((part) => part?.trim())
    .filter(Boolean)
    .join(' > ');
}

/** Runners repeat names, so the second `x` is `x #2`. */
export function byUniqueName(tests: readonly TestResult[]): Map<string, TestResult> {
  const counts = new Map<string, number>();
  const unique = new Map<string, TestResult>();
  for (const test of tests) {
    let count = counts.get(test.name) ?? 0;
    let key: string;
    do key = ++count === 1 ? test.name : `${test.name} #${count}`;
    while (unique.has(key));
    counts.set(test.name, count);
    unique.set(key, test);
  }
  return unique;
}

export const REPORT_FORMATS = [
  'exit',
  'tap',
  'junit',
  'go-json',
  'cargo',
  'automake',
  'ctest',
  'jest',
  'unittest',
] as const;

export type ReportFormat = (typeof REPORT_FORMATS)[number];
