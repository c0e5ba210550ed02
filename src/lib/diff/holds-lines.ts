import { toText } from './bytes.js';
import type { FileState } from './changes.js';
import type { Spend } from './limits.js';
import type { Hunk } from './model.js';
import { certainLines, oldSide } from './parse-hunk.js';

/** Whether the hunks quote this file. It only tells files apart, so indentation and line endings do not count. */
export function holdsOldLines(file: FileState | null, hunks: readonly Hunk[], spend: Spend): boolean {
  const quotes = hunks.map((hunk) => oldSide(certainLines(hunk)).map((line) => toText(line.bytes)));
  const texts = quotes.map((lines) => squeeze(lines.join(''))).filter((text) => text !== '');
  if (!file || texts.length === 0) return false;
  spend((file.content.length * texts.length) / 16);
  const content = squeeze(file.content.toString());
  return texts.every((text) => content.includes(text));
}

function squeeze(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
