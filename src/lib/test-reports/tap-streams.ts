import { countWhere } from '../groups.js';
import type { TapLine } from './tap-lines.js';

/** What one test program printed. */
export interface TapStream {
  /** Without the plan and the version. */
  lines: TapLine[];
  /** How many tests it announced. Undefined when no plan near it is met. */
  planned: number | undefined;
  /** It opens as tape's streams do, with a version and then a comment. */
  opensWithComment: boolean;
}

/** The lines of a stream's results, and the plans and versions between it and the stream before. */
interface Section {
  frames: TapLine[];
  lines: TapLine[];
  results: number;
  smallestPlan: number;
}

const isFrame = ({ kind, depth }: TapLine): boolean => depth === 0 && (kind === 'plan' || kind === 'version');
const isNumbered = ({ kind, number }: TapLine): boolean => kind === 'result' && number !== undefined;
export const isOuterResult = ({ kind, depth }: TapLine): boolean => depth === 0 && kind === 'result';

/** The program may print what looks like a plan or a version, so the results' numbers decide where a stream starts. */
export function splitStreams(all: readonly TapLine[]): TapStream[] {
  const sections = splitSections(withoutUnnumbered(withoutChatter(all)));
  return sections.flatMap((section, index): TapStream[] => {
    const lines = section.lines;
    if (!lines.some(({ kind }) => kind === 'result')) return emptyStreams(section.frames);
    const planned = takePlan(lines, section.frames, sections[index + 1]?.frames ?? []);
    const hasVersion = section.frames.some(({ text }) => text.startsWith('TAP version 13'));
    const opensWithComment = hasVersion && /^# (?!Subtest)/.test(lines[0]?.text ?? '');
    // Something that the program printed may end like a result, as "took 3 ms" does.
    const isOwn = (line: TapLine): boolean =>
      !(line.wasGlued && isOuterResult(line)) || (line.number ?? 0) <= (planned ?? Number.POSITIVE_INFINITY);
    return [{ lines: lines.filter(isOwn), planned, opensWithComment }];
  });
}

/** A lone brace is the program's, unless the runner puts its groups in braces. */
function withoutChatter(lines: readonly TapLine[]): TapLine[] {
  const hasBlocks = lines.filter(isNumbered).some(({ text }) => text.trimEnd().endsWith('{'));
  return lines.filter(({ kind, text, depth }) => {
    // The parser would take a line that is indented by less than a group for no TAP at all.
    if (kind === 'bail-out' || (depth === 0 && text.startsWith(' '))) return false;
    return text.trim() !== '}' || hasBlocks;
  });
}

function splitSections(lines: readonly TapLine[]): Section[] {
  const sections: Section[] = [];
  let current: Section | undefined;
  let waiting: TapLine[] = [];
  const open = (): Section => {
    // What stands before the frames closes the stream before, as tape's totals do.
    const version = waiting.findLastIndex(({ kind }) => kind === 'version');
    const frames = waiting.filter(isFrame);
    const section = { frames, lines: [], results: 0, smallestPlan: findSmallestPlan(frames) };
    waiting = waiting.slice(version + 1);
    sections.push(section);
    return section;
  };
  for (const line of lines) {
    waiting.push(line);
    if (!isOuterResult(line)) continue;
    if (!current || ((line.number ?? 0) <= 1 && endsSection(current, waiting))) current = open();
    for (const kept of waiting) {
      if (!isFrame(kept)) current.lines.push(kept);
      else if (current.results > 0) current.frames.push(kept);
    }
    current.results++;
    waiting = [];
  }
  // A group that was cut off has results, and no line of its own.
  const last = open();
  last.lines = waiting.filter((line) => !isFrame(line));
  return sections;
}

/** Whether these lines hold another stream's version, or a plan after a section that one of the plans accounts for. */
function endsSection({ results, smallestPlan }: Section, between: readonly TapLine[]): boolean {
  const ahead = between.filter(isFrame);
  if (ahead.length === 0) return false;
  if (ahead.some(({ kind }) => kind === 'version')) return true;
  return Math.min(smallestPlan, findSmallestPlan(ahead)) <= results;
}

function findSmallestPlan(frames: readonly TapLine[]): number {
  return frames.reduce((least, { number }) => (number ? Math.min(least, number) : least), Number.POSITIVE_INFINITY);
}

/** Where results have numbers, one without is the program's, unless it lies in a stream that has a plan of its own. */
function withoutUnnumbered(lines: readonly TapLine[]): TapLine[] {
  if (!lines.some(isNumbered)) return [...lines];
  const parts: TapLine[][] = [[]];
  for (const line of lines) {
    if (isFrame(line) && line.kind === 'plan') parts.push([line], []);
    else parts.at(-1)?.push(line);
  }
  const countIn = (index: number): number =>
    countWhere(parts[index] ?? [], (line) => isOuterResult(line) && isNumbered(line));
  return parts.flatMap((part, index) => {
    const count = countWhere(part, isOuterResult);
    const hasPlanAt = (side: number): boolean =>
      parts[index + side]?.[0]?.number === count && countIn(index + 2 * side) !== count;
    if (!part.some(isNumbered) && (hasPlanAt(-1) || hasPlanAt(1))) return part;
    // A failure is kept beside numbered results, and then counts unless the plan shows that it is one too many.
    const hasNumbers = countIn(index) > 0;
    const isKept = (line: TapLine): boolean => isNumbered(line) || (hasNumbers && /^ *not/.test(line.text));
    return part.filter((line) => line.kind !== 'result' || isKept(line));
  });
}

/** Takes the largest plan that the results meet, from before them or else from after them. */
function takePlan(lines: readonly TapLine[], before: TapLine[], after: TapLine[]): number | undefined {
  const results = countWhere(lines, isOuterResult);
  const highest = lines.filter(isOuterResult).reduce((most, { number = results }) => Math.max(most, number), 0);
  const isMet = ({ kind, number = 0 }: TapLine): boolean => kind === 'plan' && number > 0 && number <= results;
  const fitting = [...before, ...after].filter(isMet).sort((a, b) => (b.number ?? 0) - (a.number ?? 0));
  // Stray results raise the count, but seldom the highest number.
  const plan = fitting.find(({ number }) => number === highest) ?? fitting[0];
  if (plan && after.includes(plan)) after.splice(after.indexOf(plan), 1);
  return plan?.number;
}

/** A program with no tests says so in its plan. One that gave only its version has died. */
function emptyStreams(frames: readonly TapLine[]): TapStream[] {
  const stream = { lines: [], opensWithComment: false };
  if (frames.some(({ kind, number }) => kind === 'plan' && number === 0)) return [{ ...stream, planned: 0 }];
  return frames.some(({ kind }) => kind === 'version') ? [{ ...stream, planned: undefined }] : [];
}
