import { PACKS } from '../../../languages/index.js';
import type { Language } from '../../../languages/language.js';
import { bodyOpening, findClosingBracket, type Token, textAt, tokenizeCode } from '../../../languages/syntax/lexer.js';
import { logicalLines } from '../../../languages/syntax/logical-lines.js';
import { TokenCursor } from './token-cursor.js';

const ALWAYS_FALSE = new Set(['0', 'false', 'False', 'FALSE', 'None', 'NULL']);
const CONDITIONALS = ['if', 'while'];
/** Stands where an indented block ends, as a brace would. */
const DEDENT: Token = { text: '<dedent>', start: -1, kind: 'mark' };

/** A function's tokens without comments, layout and code that plainly cannot run, and where its body starts among them. */
export function liveCode(text: string, language: Language): { tokens: string[]; body: number } {
  const { hasPreprocessor, blocks } = PACKS[language].syntax;
  const source = hasPreprocessor ? withoutDisabled(text) : text;
  const all = tokenizeCode(source, language);
  const live = blocks === 'braces' ? liveInBraces(all, source, language) : liveInIndentation(all, source, language);
  return { tokens: live.map((token) => token.text), body: bodyOpening(live, language) + 1 };
}

/** Without the lines from `#if 0` to its `#else` or `#endif`. */
function withoutDisabled(text: string): string {
  const kept: string[] = [];
  let depth = 0;
  for (const line of text.split('\n')) {
    const [, directive, condition = ''] = /^\s*#\s*(if|el|endif)\w*(.*)/.exec(line) ?? [];
    if (depth === 0) {
      const disables = directive === 'if' && /^\s*\(?0\)?\s*($|\/[*/])/.test(condition);
      if (disables) depth = 1;
      else kept.push(line);
    } else if (directive === 'if') depth++;
    else if (directive === 'endif' || (directive === 'el' && depth === 1)) depth--;
  }
  return kept.join('\n');
}

function liveInBraces(tokens: readonly Token[], text: string, language: Language): Token[] {
  const cursor = new TokenCursor(tokens, text, PACKS[language].syntax);
  const live: Token[] = [];
  while (!cursor.isDone()) {
    if (skipFalseBranch(cursor)) continue;
    if (!cursor.isAtExit()) {
      live.push(cursor.take());
      continue;
    }
    const end = cursor.endOfStatement(cursor.at);
    while (cursor.at <= end && !cursor.isDone()) live.push(cursor.take());
    for (const declaration of skipAfterReturn(cursor, language)) {
      for (const token of liveInBraces(declaration, text, language)) live.push(token);
    }
  }
  return live;
}

/** Moves past an `if` or `while` whose condition is a false constant, and past its `else`. Says whether it did. */
function skipFalseBranch(cursor: TokenCursor): boolean {
  const branch = findFalseBranch(cursor);
  if (branch === undefined || cursor.isJumpedInto(branch)) return false;
  cursor.at = cursor.endOfStatement(branch) + 1;
  if (cursor.peek() === 'else') cursor.at++;
  return true;
}

function findFalseBranch(cursor: TokenCursor): number | undefined {
  if (!CONDITIONALS.includes(cursor.peek())) return undefined;
  if (cursor.peek(1) === '(' && cursor.peek(3) === ')') {
    // With a semicolon, it is the end of `do { ... } while (0);`.
    return ALWAYS_FALSE.has(cursor.peek(2)) && cursor.peek(4) !== ';' ? cursor.at + 4 : undefined;
  }
  return ALWAYS_FALSE.has(cursor.peek(1)) && cursor.peek(2) === '{' ? cursor.at + 2 : undefined;
}

/** Moves to the next token that can be reached. Gives the declarations on the way that earlier code can call. */
function skipAfterReturn(cursor: TokenCursor, language: Language): Token[][] {
  const { tokens } = cursor;
  const hoisted: Token[][] = [];
  while (!cursor.isDone() && !cursor.isAtJumpTarget()) {
    const start = cursor.at;
    const body = cursor.isAtHoistedDeclaration() ? start + bodyOpening(tokens.slice(start), language) : start;
    const last = textAt(tokens, body) === '{' ? findClosingBracket(tokens, body) : start;
    if (body > start) hoisted.push(tokens.slice(start, last + 1));
    cursor.at = Math.max(last, start) + 1;
  }
  return hoisted;
}

function liveInIndentation(tokens: readonly Token[], text: string, language: Language): Token[] {
  const { exitKeywords } = PACKS[language].syntax;
  const live: Token[] = [];
  let deadFromDepth = Number.POSITIVE_INFINITY;
  let openDepth = 0;
  for (const { depth, tokens: line } of logicalLines(tokens, text)) {
    if (depth >= deadFromDepth) continue;
    if (opensFalseBranch(line)) {
      deadFromDepth = depth + 1;
      continue;
    }
    deadFromDepth = exitKeywords.includes(textAt(line, 0)) ? depth : Number.POSITIVE_INFINITY;
    if (doesNothing(line)) continue;
    for (; openDepth > depth; openDepth--) live.push(DEDENT);
    for (const token of line) live.push(token);
    openDepth = line.at(-1)?.text === ':' ? depth + 1 : depth;
  }
  return live;
}

function opensFalseBranch(line: readonly Token[]): boolean {
  return CONDITIONALS.includes(textAt(line, 0)) && ALWAYS_FALSE.has(textAt(line, 1)) && textAt(line, 2) === ':';
}

function doesNothing(line: readonly Token[]): boolean {
  if (line.length !== 1) return false;
  const { kind, text } = line[0] as Token;
  return kind === 'string' || text === 'pass' || text === '...';
}
