import { type TestReport, type TestResult, type TestStatus, testResult } from './report.js';

function resultsIn(text: string, pattern: RegExp, statusOf: (word: string) => TestStatus): TestResult[] {
  return text.split(/\r?\n/).flatMap((line) => {
    const { name, group, word } = pattern.exec(line.slice(0, 2000))?.groups ?? {};
    return name && word ? [testResult([group, name], statusOf(word))] : [];
  });
}

/** Any other word is a failure. */
function statusReader(passed: string, skipped: RegExp): (word: string) => TestStatus {
  return (word) => {
    if (word === passed) return 'pass';
    return skipped.test(word) ? 'skip' : 'fail';
  };
}

function totalIn(text: string, pattern: RegExp): number | undefined {
  const totals = [...text.matchAll(pattern)].map(([, count]) => Number(count));
  return totals.length > 0 ? totals.reduce((sum, count) => sum + count) : undefined;
}

/** Reads `make check` of an Automake project. An expected failure is no pass, and an unexpected pass is a failure. */
export function readAutomake(text: string): TestReport {
  const statusOf = statusReader('PASS', /^(SKIP|XFAIL)$/);
  // With VERBOSE set, the failed tests' own logs stand between the results and the summary.
  const results = text.replace(/^=+\n {3}.*test-suite\.log\n[\s\S]*?(?=^={20,}\nTestsuite summary)/gm, '');
  const tests = resultsIn(results, /^(?<word>X?PASS|X?FAIL|SKIP|ERROR): (?<name>.+)$/, statusOf);
  const total = totalIn(
    results,
    /^(?:# TOTAL: |All |\d+ of )(\d+)(?: tests? (?:passed|failed|behaved as expected).*)?$/gm,
  );
  return { tests, complete: total === tests.length };
}

/** Reads the plain output of `ctest`. */
export function readCtest(text: string): TestReport {
  const statusOf = statusReader('Passed', /^(Skipped|Not Run \(Disabled)/);
  const line =
    /^ *\d+\/\d+ Test +#\d+: (?<name>.+?) \.*(?:\*\*\*| +)(?<word>Passed|Failed|Skipped|Not Run(?: \(Disabled)?|Timeout|Exception|Subprocess)/;
  const tests = resultsIn(text, line, statusOf);
  const disabled = text.match(/\*\*\*Not Run \(Disabled/g)?.length ?? 0;
  return {
    tests,
    complete: totalIn(text, /^\d+% tests passed(?:, \d+ tests failed)? out of (\d+)$/gm) === tests.length - disabled,
  };
}

/** Reads `python -m unittest -v`, which writes to standard error. */
export function readUnittest(text: string): TestReport {
  // A test with a docstring has its result on a second line.
  const joined = text.replace(/^(\w+ \([\w.]+\))\n(?!\w+ \([\w.]+\)).* \.\.\. /gm, '$1 ... ');
  const statusOf = statusReader('ok', /^(skipped|expected)/);
  const line =
    /^(?<name>\w+) \((?<group>[\w.]+?)(?:\.\k<name>)?\) \.\.\. (?<word>ok$|FAIL$|ERROR$|skipped|expected failure|unexpected success)/;
  return { tests: resultsIn(joined, line, statusOf), complete: /^Ran \d+ tests? in .*\n\n(OK|FAILED)/m.test(text) };
}
