import { fullName, type TestReport, type TestStatus } from './report.js';

interface JestReport {
  numTotalTests: number;
  testResults: { name: string; assertionResults: { ancestorTitles: string[]; title: string; status: string }[] }[];
}

const STATUSES: Readonly<Record<string, TestStatus>> = { passed: 'pass', failed: 'fail' };

/** Reads the JSON that Jest and Vitest write. */
export function readJest(text: string): TestReport {
  try {
    const { numTotalTests, testResults }: JestReport = JSON.parse(text);
    const tests = testResults.flatMap(({ name, assertionResults }) =>
      assertionResults.map(({ ancestorTitles, title, status }) => ({
        name: fullName(name.replace(/^\/project\//, ''), ...ancestorTitles, title),
        status: Object.hasOwn(STATUSES, status) ? (STATUSES[status] as TestStatus) : 'skip',
      })),
    );
    return { tests, complete: numTotalTests === tests.length };
  } catch {
    return { tests: [], complete: false };
  }
}
