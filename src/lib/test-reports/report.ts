export type TestStatus = 'pass' | 'fail' | 'skip';

export interface TestResult {
  /** The groups and the name, joined by ` > `. */
  name: string;
  status: TestStatus;
  /** Its groups, outermost first, and its own title. A title may hold any separator. */
  path: string[];
  /** What the runner says about this test's failure, where its report tells that from the rest. */
  message?: string;
}

export interface TestReport {
  tests: TestResult[];
  /** The runner reached its own end, and its totals agree with the results. */
  complete: boolean;
  /** Set when it is incomplete only because there are this many results more than the runner counted. */
  surplus?: number;
}

type TitleParts = readonly (string | undefined)[];

export function toPath(parts: TitleParts): string[] {
  return parts.map((part) => part?.trim() ?? '').filter(Boolean);
}

export function fullName(...parts: TitleParts): string {
  return toPath(parts).join(' > ');
}

export function testResult(parts: TitleParts, status: TestStatus, message = ''): TestResult {
  const result = { name: fullName(...parts), status, path: toPath(parts) };
  return status === 'fail' && message.trim() !== '' ? { ...result, message } : result;
}

/** For a runner that reached its end, and counted `total` results. */
export function counted(tests: TestResult[], total: number): TestReport {
  const surplus = tests.length - total;
  return { tests, complete: surplus === 0, ...(surplus > 0 && { surplus }) };
}

/** The reports of several programs in a row. */
export function joinReports(reports: readonly TestReport[]): TestReport {
  const tests = reports.flatMap((report) => report.tests);
  const allEnded = reports.length > 0 && reports.every(({ complete, surplus }) => complete || surplus);
  const surplus = reports.reduce((sum, report) => sum + (report.surplus ?? 0), 0);
  return allEnded ? counted(tests, tests.length - surplus) : { tests, complete: false };
}

/** Runners repeat names, so the second `x` is `x #2`, in its key and at the end of its path. */
export function byUniqueName(tests: readonly TestResult[]): Map<string, TestResult> {
  const counts = new Map<string, number>();
  const unique = new Map<string, TestResult>();
  for (const test of tests) {
    let count = (counts.get(test.name) ?? 0) + 1;
    while (unique.has(numbered(test.name, count))) count++;
    counts.set(test.name, count);
    const path = [...test.path.slice(0, -1), numbered(test.path.at(-1) ?? '', count)];
    unique.set(numbered(test.name, count), { ...test, path });
  }
  return unique;
}

function numbered(name: string, count: number): string {
  return count === 1 ? name : `${name} #${count}`;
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
  'steps',
] as const;

export type ReportFormat = (typeof REPORT_FORMATS)[number];
