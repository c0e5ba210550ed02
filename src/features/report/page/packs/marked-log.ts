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

type Finding = Omit<LogMark, 'line' | 'lastLine'>;

const FAILURE: Finding = { counts: true, label: 'Failure' };
const GROUP: Finding = { counts: false, label: 'Does not count again: it is a group that holds a failing test' };

const MOST_LINE_CHARACTERS = 600;
/** How far below a failing test its error may stand, and how many lines after that still tell of it. */
const MOST_LINES_TO_ERROR = 40;
const LINES_AFTER_ERROR = 6;

/** A runner's word for a failure, or pytest's heading over one. */
const FAILED_TEST = /^\s*not ok\b|^(?!\s*(ok|#) ).*\b(FAIL|FAILED|FAILURE|ERROR)\b|^_+ .+ _+$/;
const NAME_SEPARATOR = ' > ';

/** Marks each failure of a log, and says of those that the verdict does not list why they do not count. */
export function markLog(phase: string, log: string, tests: KnownTests): MarkedLog {
  const lines = printable(log).trimEnd().split('\n').map(shortenLine);
  const findings = findTests(lines, tests);
  if (![...findings.values()].includes(FAILURE)) findings.set(...findFirstError(lines, findings));

  let failures = 0;
  const inOrder = [...findings].sort(([a], [b]) => a - b);
  const marks = inOrder.map(([line, finding]): LogMark => {
    const label = finding === FAILURE ? `Failure ${++failures} of ${tests.failed.length}` : finding.label;
    return { line, label, counts: finding.counts, lastLine: finding.counts ? findEndOfMessage(lines, line) : line };
  });
  return { phase, lines, marks };
}

function shortenLine(line: string): string {
  return line.length > MOST_LINE_CHARACTERS ? `${line.slice(0, MOST_LINE_CHARACTERS)}…` : line;
}

/** By line. */
function findTests(lines: readonly string[], { failed, excused }: KnownTests): Map<number, Finding> {
  const findings = new Map<number, Finding>();
  const plainLines = lines.map(withoutEscapes);
  const everyLine = [...lines.keys()];
  const failingLines = everyLine.filter((line) => FAILED_TEST.test(lines[line] as string));
  const markFirst = (among: readonly number[], name: string, finding: Finding): boolean => {
    const line = among.find((one) => !findings.has(one) && mentions(plainLines[one] as string, name));
    if (line !== undefined) findings.set(line, finding);
    return line !== undefined;
  };

  // Longest first, so that a test does not take the line of one whose name contains its own.
  const tests = [...failed, ...excused.keys()].map((test) => ({ test, name: printedName(test) }));
  for (const { test, name } of tests.sort((a, b) => b.name.length - a.name.length)) {
    const why = excused.get(test);
    if (why !== undefined) markFirst(failingLines, name, { counts: false, label: `Does not count: ${why}` });
    else if (!markFirst(failingLines, name, FAILURE)) markFirst(everyLine, name, FAILURE);
  }
  for (const group of new Set(failed.flatMap((test) => test.split(NAME_SEPARATOR).slice(0, -1)))) {
    const namingLines = failingLines.filter((line) => lines[line]?.endsWith(group));
    markFirst(namingLines, withoutEscapes(group), GROUP);
  }
  return findings;
}

/** Without its groups, and without the number that tells it from another test of the same name. */
function printedName(test: string): string {
  const name = test.split(NAME_SEPARATOR).at(-1) as string;
  return withoutEscapes(name.replace(/ #\d+$/, ''));
}

/** TAP and JSON put a backslash before some characters of a name. */
function withoutEscapes(text: string): string {
  return text.replaceAll('\\', '');
}

/** As a whole name, and not as a part of a longer word. */
function mentions(line: string, name: string): boolean {
  const start = line.lastIndexOf(name);
  if (start < 0) return false;
  return !/\w/.test(line.charAt(start - 1) + line.charAt(start + name.length));
}

function findFirstError(lines: readonly string[], taken: ReadonlyMap<number, Finding>): [number, Finding] {
  const line = lines.findIndex((text, index) => SIGN_OF_FAILURE.test(text) && !taken.has(index));
  if (line >= 0) return [line, { counts: true, label: 'The first error' }];
  return [lines.length - 1, { counts: true, label: 'The log ends here' }];
}

function findEndOfMessage(lines: readonly string[], start: number): number {
  const following = lines.slice(start + 1, start + MOST_LINES_TO_ERROR);
  const distance = following.findIndex((line) => SIGN_OF_FAILURE.test(line) || line.startsWith('E '));
  return start + 1 + distance + LINES_AFTER_ERROR;
}
