/** A line of TAP, or what would be one without the output before it. */
export interface TapLine {
  kind: 'result' | 'plan' | 'version' | 'bail-out' | 'other';
  text: string;
  /** How many groups it is inside. */
  depth: number;
  /** A result's number, or the number of tests in a plan. */
  number?: number;
  /** The program's output stood before it on its line. */
  wasGlued?: boolean;
}

export const INDENT = 4;
const MAX_INDENT = 128;
const MAX_LENGTH = 1000;
const OTHER = /^ *(# Subtest|}\s*$)|^#/;
const GLUED_RESULT = /(?:not )?ok (?:\d+(?=\s|$)|- )/;
const UNMISTAKABLE = /^ *(not ok \d|ok \d+ - )/;
const GLUED_FRAME = /(?:1\.\.\d+|TAP version \d+)\s*$|# Subtest: /;

/** The text with the program's output cut from the start of the runner's lines. */
export function withoutGluedOutput(text: string): string[] {
  const lines = text.split(/\r?\n/);
  const following = findFollowingNumbers(lines);
  const isNumbered = lines.some((line) => /ok \d+(\s|$)/.test(line));
  const lastNumbers: number[] = [];
  let followsFrame = false;
  const isDue = ({ kind, text, depth, number }: TapLine, index: number): boolean => {
    const last = lastNumbers[depth] ?? 0;
    if (kind === 'plan') return depth === 0 || number === last;
    if (kind !== 'result') return true;
    if (number === undefined) return !isNumbered;
    if (UNMISTAKABLE.test(text) && !/^ *# /.test(lines[index] as string)) return true;
    // Prose can end like a result, as "took 3 ms" does. So this one must fill a gap in the numbers.
    return (number === last + 1 || (number === 1 && followsFrame)) && following[index]?.[depth] !== number;
  };
  const diagnostics = findDiagnostics(lines);
  return lines.map((text, index) => {
    const glued = diagnostics.has(index) ? undefined : readGlued(text);
    const line = glued && isDue(glued, index) ? glued : readLine(text);
    if (line?.kind === 'result' && line.number !== undefined) {
      lastNumbers.splice(line.depth + 1);
      lastNumbers[line.depth] = line.number;
      followsFrame = false;
    }
    if (line?.kind === 'plan' || line?.kind === 'version') followsFrame = true;
    return line?.wasGlued ? line.text : text;
  });
}

/** Diagnostics and the program's own output decide nothing, and would only be slow or unsafe to parse. */
export function readTapLines(repaired: readonly string[], original: string): TapLine[] {
  const before = original.split(/\r?\n/);
  const diagnostics = findDiagnostics(repaired);
  return repaired.flatMap((text, index) => {
    const line = diagnostics.has(index) ? undefined : readLine(text);
    return line ? [{ ...line, wasGlued: text !== before[index] }] : [];
  });
}

function readLine(whole: string): TapLine | undefined {
  const indent = whole.search(/[^ ]/);
  if (indent > MAX_INDENT) return undefined;
  const text = whole.slice(0, MAX_LENGTH);
  const place = { text, depth: Math.floor(indent / INDENT) };
  const [result, number] = /^ *(?:not )?ok(?: (\d+)\b|\s|$)/.exec(text) ?? [];
  if (result) return { kind: 'result', ...place, number: number === undefined ? undefined : Number(number) };
  const [plan, first, last] = /^ *(\d+)\.\.(\d+)\s*(?:#|$)/.exec(text) ?? [];
  if (plan) return { kind: 'plan', ...place, number: Number(last) - Number(first) + 1 };
  if (/^TAP version \d+\s*$/.test(text)) return { kind: 'version', ...place };
  if (/^ *Bail out!/.test(text)) return { kind: 'bail-out', ...place };
  return OTHER.test(text) ? { kind: 'other', ...place } : undefined;
}

function readGlued(text: string): TapLine | undefined {
  // Runners quote a child's output in comments.
  if (/^ *# (Subtest|(not )?ok\b|1\.\.|TAP version|\\?#)/.test(text)) return undefined;
  const frame = /^ *(# |(not )?ok\s)/.test(text) ? undefined : GLUED_FRAME.exec(text);
  const at = (GLUED_RESULT.exec(text) ?? frame)?.index ?? 0;
  const spaces = countTrailingSpaces(text.slice(0, at));
  // An indented line is a group's, and some runners indent by two.
  if (spaces === at && spaces % 2 === 0) return undefined;
  const indent = spaces - (spaces % INDENT);
  const line = readLine(' '.repeat(indent) + text.slice(at));
  return line && { ...line, wasGlued: true };
}

function countTrailingSpaces(text: string): number {
  let count = 0;
  while (text[text.length - 1 - count] === ' ') count++;
  return count;
}

/** For each line, the number of the next whole result at each depth of its group. A glued one cannot take that number. */
function findFollowingNumbers(lines: readonly string[]): (number | undefined)[][] {
  const following: (number | undefined)[][] = [];
  let next: (number | undefined)[] = [];
  for (let index = lines.length - 1; index >= 0; index--) {
    following[index] = next;
    const text = lines[index] as string;
    const line = readGlued(text) ? undefined : readLine(text);
    if (!line || (line.number === undefined && line.kind !== 'version')) continue;
    next = next.slice(0, line.depth);
    next[line.depth] = line.kind === 'result' ? line.number : undefined;
  }
  return following;
}

/** The lines of the YAML blocks that follow results. */
function findDiagnostics(lines: readonly string[]): Set<number> {
  const found = new Set<number>();
  let indent: string | undefined;
  for (const [index, line] of lines.entries()) {
    if (indent !== undefined && (line.startsWith(indent) || line.trim() === '')) {
      found.add(index);
      if (line.trimEnd() === `${indent}...`) indent = undefined;
      continue;
    }
    const opening = /^( +)---\s*$/.exec(line)?.[1];
    indent = opening && /ok\b/.test(lines[index - 1] ?? '') ? opening : undefined;
  }
  return found;
}
