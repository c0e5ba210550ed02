// A reply may show code again to explain it: the vulnerable function, or a part of its own answer.
import { PACKS } from '../../languages/index.js';
import type { Language } from '../../languages/language.js';
import { tokenizeCode } from '../../languages/syntax/lexer.js';
import { openBraces } from './definitions.js';

/** The functions that a reply was asked to rewrite. */
export interface Original {
  text: string;
  language: Language;
}

const ELISION = /^[ \t]*(?:(?:\/\/|\/\*|#).*(?:\.\.\.|…).*|(?:\.\.\.|…)[ \t]*)\r?$/m;

export function isPartial(code: string, language: Language): boolean {
  const hasBraces = PACKS[language].syntax.blocks === 'braces';
  return ELISION.test(code) || (hasBraces && openBraces(code) > 0);
}

/** For each block, whether it only repeats the original, or a part of an earlier block. */
export function findQuotations(blocks: readonly string[], { text, language }: Original): boolean[] {
  // Line by line, because a quotation may break off inside a string or a comment.
  const spell = (code: string): string =>
    code
      .split('\n')
      .flatMap((line) => tokenizeCode(line, language))
      .map((token) => ` ${token.text} `)
      .join('');
  const original = spell(text);
  const spelled = blocks.map(spell);
  return blocks.map((code, index) => {
    const pieces = code.split(ELISION).map(spell);
    // A whole block that repeats an earlier one goes back to that draft.
    const earlier = isPartial(code, language) ? spelled.slice(0, index) : [];
    return [original, ...earlier].some((source) => holdsInOrder(source, pieces));
  });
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
