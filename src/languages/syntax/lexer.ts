import { PACKS } from '../index.js';
import type { Language } from '../language.js';
import { logicalLines } from './logical-lines.js';

/** Enough of a token for work that must not depend on the code parsing. */
export interface Token {
  text: string;
  start: number;
  kind: 'word' | 'string' | 'regex' | 'comment' | 'mark';
}

const CLOSING_BRACKETS: Readonly<Record<string, string>> = { '(': ')', '[': ']', '{': '}' };

export function tokenize(text: string, language: Language): Token[] {
  return tokenizeBy(PACKS[language].syntax.tokens, text);
}

/** `pattern` is one that `tokenPattern` made. */
export function tokenizeBy(pattern: RegExp, text: string): Token[] {
  return Array.from(text.matchAll(pattern), (match) => ({ text: match[0], start: match.index, kind: kindOf(match) }));
}

function kindOf(match: RegExpMatchArray): Token['kind'] {
  if (match[1]) return 'comment';
  if (match[2]) return 'string';
  if (match[3]) return 'word';
  return match[4] ? 'regex' : 'mark';
}

export function tokenizeCode(text: string, language: Language): Token[] {
  return tokenize(text, language).filter(({ kind }) => kind !== 'comment');
}

/** Empty beyond either end. */
export function textAt(tokens: readonly Token[], at: number): string {
  return tokens[at]?.text ?? '';
}

/** Whether `.` or `->` stands before this token. */
export function followsMemberAccess(tokens: readonly Token[], at: number): boolean {
  const before = textAt(tokens, at - 1);
  return before === '.' || before === '->';
}

/** The position of the bracket that closes the one at `open`, or the number of tokens if none does. */
export function findClosingBracket(tokens: readonly Token[], open: number): number {
  const opening = textAt(tokens, open);
  const closing = CLOSING_BRACKETS[opening];
  let depth = 0;
  for (let at = open; at < tokens.length; at++) {
    const { text } = tokens[at] as Token;
    if (text === opening) depth++;
    if (text !== closing) continue;
    depth--;
    if (depth === 0) return at;
  }
  return tokens.length;
}

/** The position of the brace or colon that opens a function's body. -1 if there is none. */
export function bodyOpening(tokens: readonly Token[], language: Language): number {
  const opening = PACKS[language].syntax.blocks === 'braces' ? '{' : ':';
  for (let at = 0; at < tokens.length; at++) {
    const { text } = tokens[at] as Token;
    if (text === opening && textAt(tokens, at - 1) !== 'interface') return at;
    if (text === '(' || text === '[') at = findClosingBracket(tokens, at);
  }
  return tokens.findIndex(({ text }) => text === '{');
}

/** The same for two texts that differ in layout and comments alone. Indentation that makes blocks is no layout. */
export function spellingOf(code: string, language: Language): string {
  const tokens = tokenizeCode(code, language);
  const spell = (some: readonly Token[]): string => some.map(({ text }) => text).join(' ');
  if (PACKS[language].syntax.blocks === 'braces') return spell(tokens);
  return logicalLines(tokens, code)
    .map((line) => `\n${line.depth} ${spell(line.tokens)}`)
    .join(' ');
}
