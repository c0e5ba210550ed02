import { languageOfPath } from '../../../../languages/index.js';
import type { DiffFile } from '../data.js';
import { shorten } from './shorten.js';

const MOST_FILES = 40;
const MOST_CODE_CHARACTERS = 30_000;
const MOST_INCIDENTAL_CHARACTERS = 4000;

const FILE_START = /^(?=diff --git )/m;
const NEW_PATH = /^diff --git .*? "?b\/(.+?)"?\r?\n/;

/** A diff's files with the real change first: those that the reference fix changes, other code, and then the rest. */
export function splitDiff(diff: string, referencePaths: readonly (string | undefined)[] = []): DiffFile[] {
  const files = diff
    .split(FILE_START)
    .filter((section) => section.trim() !== '')
    .map((section) => readFile(section, referencePaths))
    .sort((a, b) => a.rank - b.rank);
  const hasCode = files.some(({ rank }) => rank < RANKS.other);
  const shown = files.slice(0, MOST_FILES).map(({ path, text, rank }): DiffFile => {
    const isIncidental = hasCode && rank === RANKS.other;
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

const RANKS = { reference: 0, changedCode: 1, newCode: 2, other: 3 } as const;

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
  if (!languageOfPath(path)) return { path, text, rank: RANKS.other };
  return { path, text, rank: /^new file mode/m.test(header) ? RANKS.newCode : RANKS.changedCode };
}
