import { findJsonObjects } from './json-values.js';
import { type TestReport, type TestResult, type TestStatus, testResult } from './report.js';

interface JestReport {
  numTotalTests: number;
  testResults: { name: string; assertionResults: JestAssertion[] }[];
}

interface JestAssertion {
  ancestorTitles: string[];
  title: string;
  status: string;
  failureMessages?: string[] | null;
}

const STATUSES: Readonly<Record<string, TestStatus>> = { passed: 'pass', failed: 'fail' };

/** Reads the JSON that Jest and Vitest write. They write it last, after all that the tests print. */
export function readJest(text: string): TestReport {
  try {
    const { numTotalTests, testResults } = findJsonObjects(text, /\{\s*"num\w+":/g).findLast(hasResults) as JestReport;
    const tests = testResults.flatMap(({ name, assertionResults }) =>
      assertionResults.map((assertion) => readAssertion(name.replace(/^\/project\//, ''), assertion)),
    );
    return { tests, complete: numTotalTests === tests.length };
  } catch {
    return { tests: [], complete: false };
  }
}

function hasResults(value: unknown): boolean {
  return Array.isArray((value as Partial<JestReport>).testResults);
}

function readAssertion(file: string, { ancestorTitles, title, status, failureMessages }: JestAssertion): TestResult {
  const ours = Object.hasOwn(STATUSES, status) ? (STATUSES[status] as TestStatus) : 'skip';
  return testResult([file, ...ancestorTitles, title], ours, [failureMessages].flat().join('\n'));
}
