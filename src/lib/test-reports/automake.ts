import { counted, type TestReport, type TestResult, type TestStatus, testResult } from './report.js';

const STATUSES: Readonly<Record<string, TestStatus>> = { PASS: 'pass', SKIP: 'skip', XFAIL: 'skip' };
const TOTAL = /^(?:# TOTAL: |All |\d+ of )(\d+)(?: tests? (?:passed|failed|behaved as expected).*)?$/gm;
const WHOLE_LINE = /^(X?PASS|X?FAIL|SKIP|ERROR): (.{1,2000})$/gm;
/** The serial harness lets a test write to the same stream, perhaps with no newline. */
const END_OF_LINE = /(?<!^# X?)(X?PASS|X?FAIL|SKIP|ERROR): (?! )((?:(?!(?:PASS|FAIL|SKIP|ERROR): \S+$).){1,500})$/gm;

/** Reads `make check` of an Automake project. An expected failure is no pass, and an unexpected pass is a failure. */
export function readAutomake(text: string): TestReport {
  // With VERBOSE set, the failed tests' own logs stand between the results and the summary.
  const results = text
    .replaceAll('\r\n', '\n')
    .replace(/^=+\n {3}.*test-suite\.log\n[\s\S]*?(?=^={20,}\nTestsuite summary)/gm, '');
  const totals = Array.from(results.matchAll(TOTAL), ([, count]) => Number(count));
  if (totals.length === 0) return { tests: findResults(results, WHOLE_LINE), complete: false };
  const total = totals.reduce((sum, count) => sum + count);
  return counted(findResults(results, END_OF_LINE), total);
}

/** Any other word is a failure. */
function findResults(text: string, pattern: RegExp): TestResult[] {
  return Array.from(text.matchAll(pattern), ([, word = '', name]) => testResult([name], STATUSES[word] ?? 'fail'));
}
