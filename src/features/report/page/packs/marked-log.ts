import { SIGN_OF_FAILURE } from '../../../../engine/phases/excerpt.js';
import { printable } from '../../../../lib/text.js';
import type { LogMark, MarkedLog } from '../data.js';

/** The tests that a log may report as failed. */
export interface KnownTests {
  /** Those that decided the verdict. */
  failed: readonly string[];
  /** Those that do not count, with the reason. */
  excused: ReadonlyMap<string, string>;
}

const MOST_LINE_CHARACTERS = 600;
const FAILED_TEST = /\bnot ok\b|\bFAIL(ED|URE)?\b|\bERROR\b/;
const NAME_SEPARATOR = ' > ';

/** Marks each failure of a log, and says of those that the verdict does not list why they do not count. */
export function markLog(phase: string, log: string, tests: KnownTests): MarkedLog {
  const lines = printable(log).trimEnd().split('\n').map(shortenLine);
  const marks = markTests(lines, tests);
  if (!marks.some(({ counts }) => counts)) marks.push(markFirstError(lines, marks));
  return { phase, lines, marks: marks.sort((a, b) => a.line - b.line) };
}

function shortenLine(line: string): string {
  return line.length > MOST_LINE_CHARACTERS ? `${line.slice(0, MOST_LINE_CHARACTERS)}…` : line;
}

function markTests(lines: readonly string[], { failed, excused }: KnownTests): LogMark[] {
  const everyLine = [...lines.keys()];
  const failingLines = everyLine.filter((line) => FAILED_TEST.test(lines[line] as string));
  const marks = new Map<number, Omit<LogMark, 'line'>>();
  const markFirst = (among: readonly number[], name: string, mark: Omit<LogMark, 'line'>): boolean => {
    const line = among.find((one) => !marks.has(one) && mentions(lines[one] as string, name));
    if (line !== undefined) marks.set(line, mark);
    return line !== undefined;
  };

  // Longest first, so that a test does not take the line of one whose name contains its own.
  const tests = [...failed, ...excused.keys()].map((test) => ({
    test,
    name: test.split(NAME_SEPARATOR).at(-1) as string,
  }));
  for (const { test, name } of tests.sort((a, b) => b.name.length - a.name.length)) {
    const why = excused.get(test);
    if (why !== undefined) markFirst(failingLines, name, { counts: false, label: `Does not count: ${why}` });
    else if (!markFirst(failingLines, name, FAILURE)) markFirst(everyLine, name, FAILURE);
  }
  const groups = new Set(failed.flatMap((test) => test.split(NAME_SEPARATOR).slice(0, -1)));
  const endingLines = (group: string): number[] => failingLines.filter((line) => lines[line]?.endsWith(group));
  for (const group of groups) markFirst(endingLines(group), group, GROUP);

  let number = 0;
  return [...marks]
    .sort(([a], [b]) => a - b)
    .map(([line, { counts, label }]) => ({
      line,
      counts,
      label: counts ? `${label} ${++number} of ${failed.length}` : label,
    }));
}

const FAILURE = { counts: true, label: 'Failure' };
const GROUP = { counts: false, label: 'Does not count again: it is a group that holds a failing test' };

/** As a whole name, and not as a part of a longer word. */
function mentions(line: string, name: string): boolean {
  const start = line.indexOf(name);
  if (start < 0) return false;
  return !/\w/.test(line.charAt(start - 1) + line.charAt(start + name.length));
}

function markFirstError(lines: readonly string[], taken: readonly LogMark[]): LogMark {
  const isFree = (line: number): boolean => !taken.some((mark) => mark.line === line);
  const line = lines.findIndex((text, index) => SIGN_OF_FAILURE.test(text) && isFree(index));
  if (line >= 0) return { line, counts: true, label: 'The first error' };
  return { line: lines.length - 1, counts: true, label: 'The log ends here' };
}
