import { PACKS } from '../index.js';
import type { Language } from '../language.js';
import { edited } from './edits.js';
import { type Token, tokenizeCode } from './lexer.js';
import { loadSyntax } from './parser.js';

/** As `tokenizeCode`, for a whole file. It is slower, and no misread quote or slash hides the code after it. */
export async function tokenizeFile(text: string, language: Language): Promise<Token[]> {
  const { findLiterals } = PACKS[language].syntax;
  if (!findLiterals) return tokenizeCode(text, language);
  const syntax = await loadSyntax(language);
  const literals = syntax.isReadable(text) ? syntax.read(text, findLiterals) : [];
  const blanks = literals.map(({ start, text: { length } }) => ({
    start,
    end: start + length,
    text: ' '.repeat(length),
  }));
  const rest = tokenizeCode(edited(text, blanks), language);
  return [...literals.filter(({ kind }) => kind !== 'comment'), ...rest].sort((a, b) => a.start - b.start);
}
