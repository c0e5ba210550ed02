import type { FileMode } from './changes.js';
import { isDatedAtEpoch, NO_FILE, readLabel, splitNames, unquote } from './header-names.js';
import {
  hasLabels,
  isBinaryStub,
  isChange,
  startsGitSection,
  startsHunk,
  startsPlainSection,
  textAt,
} from './line-kinds.js';
import type { FileSection, Hunk, NamePair, PatchLine } from './model.js';
import { certainLines, type HunkFormat, parseHunk } from './parse-hunk.js';
import { excerpt } from './result.js';

const GIT_HEADER =
  /^(old mode|new mode|new file mode|deleted file mode|(?:rename|copy) (?:from|to)|(?:dis)?similarity index|index) /;
const SUBMODULE_COMMIT = /^Subproject commit [0-9a-f]{7,64}(?:-dirty)?\s*$/;

export function startsSection(lines: readonly PatchLine[], at: number): boolean {
  const text = textAt(lines, at);
  return startsGitSection(text) || hasLabels(lines, at) || isBinaryStub(text);
}

/** Reads one file's headers and hunks. */
export function parseSection(
  lines: readonly PatchLine[],
  start: number,
  { fenced, commit }: { fenced: boolean; commit: number },
): { section: FileSection; next: number } {
  const first = textAt(lines, start);
  const format = { fenced, git: startsGitSection(first), savedAsCrlf: lines[start]?.carriageReturn ?? false };
  const section: FileSection = { line: lines[start]?.number ?? 0, commit, action: 'edit', hunks: [], repairs: [] };
  if (format.savedAsCrlf) section.repairs.push('converted-line-endings');

  let at = start;
  if (format.git) {
    section.gitNames = splitNames(first.slice('diff --git '.length), ' ');
    at++;
    while (readGitHeader(section, textAt(lines, at))) at++;
  }

  const text = textAt(lines, at);
  if (isBinaryStub(text)) {
    section.placeholder = 'binary-stub';
    section.gitNames ??= splitNames(text.slice('Binary files '.length, -' differ'.length), ' and ');
    return { section, next: at + 1 };
  }
  if (text === 'GIT binary patch') return { section, next: readBinary(section, lines, at + 1) };
  const next = readHunks(section, lines, at, format);
  if (namesSubmoduleCommit(section)) section.placeholder = 'submodule';
  return { section, next };
}

/** A submodule whose files were edited keeps its commit, and git then prints no line with its mode. */
function namesSubmoduleCommit({ hunks, oldMode, newMode }: FileSection): boolean {
  const [hunk] = hunks;
  if (!hunk || hunks.length > 1 || oldMode || newMode) return false;
  const lines = certainLines(hunk);
  return lines.length > 0 && lines.every(({ bytes }) => SUBMODULE_COMMIT.test(bytes));
}

/** Records one of git's extended header lines in the section. False if the text is no such line. */
function readGitHeader(section: FileSection, text: string): boolean {
  const key = GIT_HEADER.exec(text)?.[1];
  if (key === undefined) return false;
  const value = text.slice(key.length + 1);

  switch (key) {
    case 'old mode':
      section.oldMode = readMode(section, value);
      break;
    case 'new mode':
      section.newMode = readMode(section, value);
      break;
    case 'new file mode':
      section.action = 'create';
      section.newMode = readMode(section, value);
      break;
    case 'deleted file mode':
      section.action = 'delete';
      section.oldMode = readMode(section, value);
      break;
    case 'rename from':
    case 'copy from':
      section.movedFrom = unquote(value);
      break;
    case 'rename to':
      section.action = 'rename';
      section.movedTo = unquote(value);
      break;
    case 'copy to':
      section.action = 'copy';
      section.movedTo = unquote(value);
      break;
    case 'index':
      readIndexLine(section, value);
      break;
  }
  return true;
}

function readIndexLine(section: FileSection, value: string): void {
  const [, old, current, mode] = /^([0-9a-f]{4,64})\.\.([0-9a-f]{4,64})(?: (\d{6}))?/.exec(value) ?? [];
  if (old && current) section.blobs = { old, new: current };
  if (mode) section.oldMode ??= readMode(section, mode);
}

function readMode(section: FileSection, value: string): FileMode | undefined {
  const mode = value.trim();
  if (/^100[0-7]{3}$/.test(mode)) return Number.parseInt(mode, 8) & 0o100 ? 'executable' : 'file';
  if (mode === '120000') return 'symlink';
  if (mode === '160000') section.placeholder = 'submodule';
  else section.problem = `${excerpt(mode)} is not a file mode`;
  return undefined;
}

/** Keeps the forward half of a git binary patch and steps over the backward half. */
function readBinary(section: FileSection, lines: readonly PatchLine[], start: number): number {
  let at = start;
  while (/^(?:literal|delta) \d+$/.test(textAt(lines, at))) {
    const method = textAt(lines, at).startsWith('delta') ? 'delta' : 'literal';
    at++;
    const data: string[] = [];
    for (; /^[A-Za-z][!-~]{5,65}$/.test(textAt(lines, at)); at++) data.push(textAt(lines, at));
    section.binary ??= { method, lines: data };
    at = skipEmpty(lines, at);
  }
  if (!section.binary) section.placeholder = 'binary-stub';
  return at;
}

function readHunks(section: FileSection, lines: readonly PatchLine[], start: number, format: HunkFormat): number {
  let at = skipEmpty(lines, start);
  const labels = hasLabels(lines, at) ? { old: textAt(lines, at), new: textAt(lines, at + 1) } : undefined;
  if (labels) {
    section.names = { old: readLabel(labels.old), new: readLabel(labels.new) };
    at = skipEmpty(lines, at + 2);
    if (startsHeadlessHunk(lines, at)) at = readHunk(section, lines, at, format);
  }
  while (startsHunk(textAt(lines, at))) at = readHunk(section, lines, at, format);

  if (labels && section.action === 'edit') section.action = inferAction(labels, section.hunks);
  return at;
}

/** Adds one hunk to the section, and returns the position after it. */
function readHunk(section: FileSection, lines: readonly PatchLine[], at: number, format: HunkFormat): number {
  if (textAt(lines, at).startsWith('@@@')) section.problem = 'a combined diff of a merge cannot be applied';
  const { hunk, next } = parseHunk(lines, at, format);
  if (hunk.readings[0]?.lines.length) {
    section.hunks.push(hunk);
  } else if (hunk.ranges && hunk.ranges.old.count + hunk.ranges.new.count > 0) {
    section.problem = `the hunk at line ${hunk.line} has no lines`;
  } else {
    section.repairs.push('recounted-hunks');
  }
  return next;
}

/** Without git's headers, only the `---` and `+++` lines show that a file is new or gone. */
function inferAction(labels: NamePair, hunks: readonly Hunk[]): FileSection['action'] {
  const isAbsent = (label: string, onlySign: string): boolean => {
    if (readLabel(label) === NO_FILE) return true;
    // Archives date real files to the epoch too.
    return isDatedAtEpoch(label) && hunks.every((hunk) => isWholeFile(hunk, onlySign));
  };
  if (isAbsent(labels.old, '+')) return 'create';
  if (isAbsent(labels.new, '-')) return 'delete';
  return 'edit';
}

function isWholeFile(hunk: Hunk, sign: string): boolean {
  const emptySide = sign === '+' ? hunk.ranges?.old : hunk.ranges?.new;
  return emptySide?.start === 0 && certainLines(hunk).every((line) => line.sign === sign);
}

function startsHeadlessHunk(lines: readonly PatchLine[], at: number): boolean {
  const text = textAt(lines, at);
  if (startsPlainSection(lines, at) || text === '-- ') return false;
  return text.startsWith(' ') || isChange(text);
}

function skipEmpty(lines: readonly PatchLine[], start: number): number {
  let at = start;
  while (lines[at]?.text === '') at++;
  return at;
}
