// A reply may show code again to explain it: the vulnerable function, or a part of its own answer.
import { PACKS } from '../../languages/index.js';
import type { Language } from '../../languages/language.js';
import { tokenizeCode } from '../../languages/syntax/lexer.js';
import { openBraces } from './definitions.js';
import { reindent } from './replacements.js';

/** What a reply was asked to rewrite. */
export interface Original {
  functions: readonly string[];
  /** The texts of the files that hold them. */
  files: readonly string[];
  language: Language;
}

const ELISION = /^[ \t]*(?:(?:\/\/|\/\*|#)[ \t]*(?:\.\.\.|…).*|(?:\.\.\.|…)[ \t]*)\r?$/m;

export function isPartial(code: string, language: Language): boolean {
  const hasBraces = PACKS[language].syntax.blocks === 'braces';
  return ELISION.test(code) || (hasBraces && openBraces(code) > 0);
}

/** For each block, whether it is the original word for word, or an excerpt of that or of an earlier block. */
export function findQuotations(blocks: readonly string[], { functions, language }: Original): boolean[] {
  // Line by line, because an excerpt may break off inside a string or a comment.
  const spell = (code: string): string =>
    code
      .split('\n')
      .flatMap((line) => tokenizeCode(line, language))
      .map((token) => ` ${token.text} `)
      .join('');
  const all = functions.join('\n\n');
  const originals = [all, ...functions].map(withoutMargin);
  const sources = [all, ...blocks].map(spell);
  return blocks.map((code, index) => {
    if (!isPartial(code, language)) return originals.includes(withoutMargin(code));
    const pieces = code.split(ELISION).map(spell);
    return sources.slice(0, index + 1).some((source) => holdsInOrder(source, pieces));
  });
}

function withoutMargin(code: string): string {
  return reindent(code, '').replaceAll('\r', '').trimEnd();
}

function holdsInOrder(source: string, pieces: readonly string[]): boolean {
  let from = 0;
  for (const piece of pieces) {
    const start = source.indexOf(piece, from);
    if (start < 0) return false;
    from = start + piece.length;
  }
  return true;
}
