import { countWhere } from '../groups.js';
import { counted, type TestReport, type TestResult, type TestStatus, testResult } from './report.js';
import { readRuns } from './runs.js';

const SUMMARY = /^-{70}\nRan (\d+) tests? in .*\n\n(?:OK|FAILED|NO TESTS RAN)(?: \((.*)\))?/gm;
/** A test with a docstring has the dots on a second line. */
const HEADING = /\b(\w{1,300}) \(([\w.]{1,500})\)(?:\n(?!\w+ \([\w.]+\)).{0,500}?)? \.\.\. /g;
const FAILURE = /^={70}\n(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\w+) \(([\w.]+)\)/gm;
/** These are reported like tests when they fail or skip, and are not counted. */
const FIXTURE = /^(setUp|tearDown)(Class|Module)$/;

interface Entry {
  path: string[];
  start: number;
  /** Up to the next entry. */
  text: string;
}

/** Reads `python -m unittest -v`, for a run that the reporter did not reach. */
export function readUnittest(text: string): TestReport {
  return readRuns(text.replaceAll('\r\n', '\n'), { summary: SUMMARY, readRun, readCutOff });
}

/** The failed tests are listed at the end, and the summary counts those that were skipped. The rest have passed. */
function readRun(before: string, summary: RegExpExecArray): { start: number; report: TestReport } | undefined {
  const total = Number(summary[1]);
  const countOf = (...kinds: string[]): number =>
    kinds.reduce((sum, kind) => sum + Number(new RegExp(`(?:^|, )${kind}=(\\d+)`).exec(summary[2] ?? '')?.[1] ?? 0), 0);
  const start = findStart(before, total);
  if (start === undefined) return undefined;
  const text = before.slice(start);
  const failures = countOf('failures', 'errors', 'unexpected successes');
  const listed = failures === 0 ? [] : findEntries(text, FAILURE).slice(-failures);
  const headings = findEntries(text.slice(0, listed[0]?.start), HEADING);
  const skips = countOf('skipped', 'expected failures');
  const statusOf = ({ text: after }: Entry): TestStatus => {
    if (countOf('unexpected successes') > 0 && /unexpected success\n/.test(after)) return 'fail';
    return skips > 0 && /skipped u?['"].*\n|expected failure\n/.test(after) ? 'skip' : 'pass';
  };
  const results = new Map<string, TestResult>();
  const add = (result: TestResult): void => {
    if (result.status !== 'pass' || !results.has(result.name)) results.set(result.name, result);
  };
  for (const entry of headings) add(testResult(entry.path, statusOf(entry)));
  for (const entry of listed) add(testResult(entry.path, 'fail', entry.text));
  const tests = [...results.values()];
  if (listed.length < countOf('failures', 'errors')) return undefined;
  const fixtures = countWhere(tests, ({ path }) => FIXTURE.test(path.at(-1) ?? ''));
  return { start, report: counted(tests, total + fixtures) };
}

/** A run starts after the summary of the one before: the last that leaves room for all of its tests. */
function findStart(before: string, total: number): number | undefined {
  const ends = Array.from(before.matchAll(SUMMARY), (match) => match.index + match[0].length);
  const hasRoom = (start: number): boolean =>
    new Set(findEntries(before.slice(start), HEADING).map(({ path }) => path.join(' '))).size >= total;
  return [0, ...ends].findLast(hasRoom);
}

function readCutOff(text: string): TestReport | undefined {
  const headings = findEntries(text, HEADING);
  const tests = headings.flatMap(({ path, text: after }) => {
    const word = /(ok|FAIL|ERROR)$/m.exec(after)?.[1];
    return word ? [testResult(path, word === 'ok' ? 'pass' : 'fail')] : [];
  });
  // No summary counts these, so they may also be what the program printed on its way out.
  if (headings.length === 0) return undefined;
  return tests.length === headings.length ? counted(tests, 0) : { tests, complete: false };
}

function findEntries(text: string, pattern: RegExp): Entry[] {
  const matches = [...text.matchAll(pattern)];
  return matches.map((match, index) => ({
    path: pathOf(match[1] ?? '', match[2] ?? ''),
    start: match.index,
    text: text.slice(match.index + match[0].length, matches[index + 1]?.index),
  }));
}

/** Output may be glued before the title. Since Python 3.11 the brackets repeat it, and before that its prefix shows it. */
function pathOf(title: string, place: string): string[] {
  const dot = place.lastIndexOf('.');
  const last = place.slice(dot + 1);
  if (dot > 0 && title.endsWith(last) && !/^[A-Z]/.test(last)) return [place.slice(0, dot), last];
  return [place, title.slice(Math.max(0, title.indexOf('test')))];
}
