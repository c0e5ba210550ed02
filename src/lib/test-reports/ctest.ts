import { countWhere } from '../groups.js';
import { counted, type TestReport, type TestResult, type TestStatus, testResult } from './report.js';
import { readRuns } from './runs.js';

const SUMMARY = /^\d+% tests passed(?:, (\d+) tests failed)? out of (\d+)$/gm;
const RESULT =
  /\d{1,9}\/(\d{1,9}) Test +#(\d+): (.{1,500}?) \.*(?:\*\*\*| +)(Passed|Failed|Skipped|Not Run(?: \(Disabled)?|Timeout|Exception|Subprocess)/g;
const MOST_LISTED_CHARACTERS = 100_000;
const DISABLED = 'Not Run (Disabled';
const STATUSES: Readonly<Record<string, TestStatus>> = { Passed: 'pass', Skipped: 'skip', [DISABLED]: 'skip' };

interface ResultLine {
  start: number;
  /** How many tests its run has. */
  size: number;
  number: string;
  name: string;
  word: string;
  /** Up to the next result: with `--output-on-failure`, what a failed test printed. */
  after: string;
}

/** Reads the plain output of `ctest`. */
export function readCtest(whole: string): TestReport {
  // With --verbose, the tests' own output has their numbers before it.
  const text = whole.replaceAll('\r\n', '\n').replace(/^\d+: .*\n/gm, '');
  return readRuns(text, { summary: SUMMARY, readRun, readCutOff });
}

function readRun(before: string, summary: RegExpExecArray): { start: number; report: TestReport } | undefined {
  const [failures = 0, total = 0] = summary.slice(1).map((count) => Number(count ?? 0));
  const all = findLines(before);
  const size = all.findLast((line) => line.size >= total)?.size;
  const ofRun = all.filter((line) => line.size === size);
  const failed = findFailedNumbers(summary);
  // Going back, a test that is met again after all were seen belongs to an earlier run.
  const lines = new Map<string, ResultLine>();
  const numbers = new Set<string>();
  let start = 0;
  for (const line of ofRun.reverse()) {
    const key = `${line.number} ${line.name}`;
    if (numbers.size === size && before.slice(line.start, start).search(SUMMARY) >= 0) break;
    if (!lines.has(key) || line.word !== 'Passed') lines.set(key, line);
    numbers.add(line.number);
    start = line.start;
  }
  const statusOf = ({ number, word }: ResultLine): TestStatus => {
    if (failed.has(number)) return 'fail';
    return STATUSES[word] ?? (failed.size === failures ? 'pass' : 'fail');
  };
  const tests = [...lines.values()].reverse().map((line) => toResult(line, statusOf(line)));
  const disabled = countWhere(lines.values(), ({ word }) => word === DISABLED);
  return tests.length < total + disabled ? undefined : { start, report: counted(tests, total + disabled) };
}

/** From the list that follows the summary. */
function findFailedNumbers({ input, index, 0: line, 1: failures }: RegExpExecArray): Set<string> {
  if (Number(failures ?? 0) === 0) return new Set();
  const list =
    /^The following tests FAILED:\n((?:\t.*\n?)+)/m.exec(
      input.slice(index + line.length, index + MOST_LISTED_CHARACTERS),
    )?.[1] ?? '';
  return new Set(Array.from(list.matchAll(/^\t *(\d+) - /gm), ([, number = '']) => number));
}

function readCutOff(text: string): TestReport | undefined {
  const tests = findLines(text).map((line) => toResult(line, STATUSES[line.word] ?? 'fail'));
  return tests.length > 0 ? { tests, complete: false } : undefined;
}

function findLines(text: string): ResultLine[] {
  const matches = [...text.matchAll(RESULT)];
  return matches.map(({ index: start, 0: line, 1: size, 2: number = '', 3: name = '', 4: word = '' }, at) => {
    const after = text.slice(start + line.length, matches[at + 1]?.index);
    return { start, size: Number(size), number, name, word, after };
  });
}

function toResult({ name, after }: ResultLine, status: TestStatus): TestResult {
  return testResult([name], status, after.slice(after.indexOf('\n') + 1));
}
