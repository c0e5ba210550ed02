import { counted, type TestReport, type TestResult, type TestStatus, testResult } from './report.js';
import { readRuns } from './runs.js';

const SUMMARY = /^test result: (?:ok|FAILED)\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured.*/gm;
/** The runner writes a test's name and its result apart, so the program's output may stand around either. */
const HEADING = /test (?!result: )((?:(?!test \S+ \.\.\. ).){1,500}?) \.\.\. (?=(ok\b|FAILED\b|ignored\b)?)/g;
const STATUSES: Readonly<Record<string, TestStatus>> = { ok: 'pass', FAILED: 'fail', ignored: 'skip' };
const LINE = / \(line (\d+)\)/;
/** The heading has these after the name, and the list of failures does not. */
const MODE = / - (should panic|compile fail|compile)$/;
const OUTPUT_TITLE = /\n\n(?:failures|successes):\n\n(?=---- |failures:|successes:)/;
const MOST_STARTS = 20;

/** Reads the plain output of `cargo test`: one run for each test program. */
export function readCargo(text: string): TestReport {
  return readRuns(text.replaceAll('\r\n', '\n'), { summary: SUMMARY, readRun, readCutOff });
}

/** The closing list names the failed tests, and the summary counts the others. The words after the names are not needed. */
function readRun(before: string, summary: RegExpExecArray): { start: number; report: TestReport } | undefined {
  const [passed = 0, failures = 0, ignored = 0, measured = 0] = summary.slice(1).map(Number);
  const total = passed + failures + ignored + measured;
  const failed = failures === 0 ? [] : listFailures(before);
  if (failed.length !== failures) return undefined;
  const opening = `running ${total} test${total === 1 ? '' : 's'}\n`;
  let start = before.length;
  for (let tries = 0; tries < MOST_STARTS && start > 0; tries++) {
    start = before.lastIndexOf(opening, start - 1);
    if (start < 0) break;
    const text = before.slice(start);
    const headings = findHeadings(text, total);
    const tests = toResults(headings, { failed: new Set(failed), hasSkips: ignored + measured > 0 }, text);
    const count = (status: TestStatus): number => tests.filter((test) => test.status === status).length;
    if (count('fail') >= failures && count('skip') >= ignored && count('pass') >= passed)
      return { start, report: counted(tests, total) };
  }
  return undefined;
}

function listFailures(before: string): string[] {
  const list = before.slice(before.lastIndexOf('\nfailures:\n')).split('\n');
  return list.filter((line) => line.startsWith('    ')).map((line) => line.slice(4));
}

/** Each name with the word after it. The tests' own output follows a title, once all of them have been named. */
function findHeadings(text: string, total: number): Map<string, string | undefined> {
  const headings = new Map<string, string | undefined>();
  for (const part of text.split(OUTPUT_TITLE)) {
    if (headings.size >= total) break;
    for (const [, name = '', word] of part.matchAll(HEADING)) {
      if (headings.get(name) !== 'ignored') headings.set(name, word);
    }
  }
  return headings;
}

function toResults(
  headings: ReadonlyMap<string, string | undefined>,
  { failed, hasSkips }: { failed: ReadonlySet<string>; hasSkips: boolean },
  text: string,
): TestResult[] {
  return inSourceOrder([...headings.keys()]).map((name) => {
    const plain = name.replace(MODE, '');
    if (failed.has(plain) || failed.has(name)) return toResult(name, 'fail', outputOf(plain, text));
    return toResult(name, hasSkips && headings.get(name) === 'ignored' ? 'skip' : 'pass');
  });
}

/** Without a summary only whole lines count. */
function readCutOff(text: string): TestReport | undefined {
  const start = text.search(/^running \d+ tests?$/m);
  if (start < 0) return undefined;
  const [results = ''] = text.slice(start).split('\nfailures:\n');
  const words = new Map(Array.from(results.matchAll(HEADING), ([, name = '', word]) => [name, STATUSES[word ?? '']]));
  const tests = inSourceOrder([...words.keys()]).flatMap((name) => {
    const status = words.get(name);
    return status ? [toResult(name, status)] : [];
  });
  return { tests, complete: false };
}

/** A documentation test is named by its line, which any patch may move. Those of one item keep their order. */
function inSourceOrder(names: string[]): string[] {
  const lineOf = (name: string): number => Number(LINE.exec(name)?.[1] ?? 0);
  return names.sort((a, b) => lineOf(a) - lineOf(b));
}

function toResult(name: string, status: TestStatus, message = ''): TestResult {
  return testResult([name.replace(LINE, '')], status, message);
}

function outputOf(name: string, text: string): string {
  const title = `\n---- ${name} stdout ----\n`;
  const start = text.indexOf(title);
  if (start < 0) return '';
  const end = text.indexOf('\n---- ', start + title.length);
  return text.slice(start + title.length, end < 0 ? text.lastIndexOf('\nfailures:\n') : end);
}
