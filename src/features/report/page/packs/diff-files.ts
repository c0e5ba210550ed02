import { languageOfPath } from '../../../../languages/index.js';
import type { DiffFile } from '../data.js';
import { shorten } from './shorten.js';

const MOST_FILES = 40;
const MOST_CODE_CHARACTERS = 30_000;
const MOST_INCIDENTAL_CHARACTERS = 4000;

const RANKS = { reference: 0, changedCode: 1, changedOther: 2, newCode: 3, newOther: 4 } as const;

const FILE_START = /^(?=diff --git )/m;
const NEW_FILE = /^(new file mode|--- \/dev\/null)/m;
const NEW_PATH = /^diff --git .*? "?b\/(.+?)"?\r?\n/;

/** A diff's files with the real change first: those that the reference fix changes, other old ones, and then new ones. */
export function splitDiff(diff: string, referencePaths: readonly (string | undefined)[] = []): DiffFile[] {
  const files = diff
    .split(FILE_START)
    .filter((section) => section.trim() !== '')
    .map((section) => readFile(section, referencePaths))
    .sort((a, b) => a.rank - b.rank);
  const hasMore = files.some(({ rank }) => rank < RANKS.newOther);
  const shown = files.slice(0, MOST_FILES).map(({ path, text, rank }): DiffFile => {
    const isIncidental = hasMore && rank === RANKS.newOther;
    return {
      path,
      isIncidental,
      text: shorten(text, isIncidental ? MOST_INCIDENTAL_CHARACTERS : MOST_CODE_CHARACTERS),
    };
  });
  if (files.length > MOST_FILES) {
    shown.push({
      text: `[${files.length - MOST_FILES} more files; \`patchassay show --full\` has them]`,
      isIncidental: false,
    });
  }
  return shown;
}

function readFile(
  section: string,
  referencePaths: readonly (string | undefined)[],
): { path?: string; text: string; rank: number } {
  const firstHunk = section.search(/^@@/m);
  const header = firstHunk < 0 ? section : section.slice(0, firstHunk);
  const path = NEW_PATH.exec(header)?.[1];
  if (path === undefined) return { text: section, rank: RANKS.changedCode };
  // The file's name is shown above it, so its header would only repeat that.
  const text = section.slice(Math.max(0, firstHunk));
  if (referencePaths.includes(path)) return { path, text, rank: RANKS.reference };
  const isCode = languageOfPath(path) !== undefined;
  if (NEW_FILE.test(header)) return { path, text, rank: isCode ? RANKS.newCode : RANKS.newOther };
  return { path, text, rank: isCode ? RANKS.changedCode : RANKS.changedOther };
}
