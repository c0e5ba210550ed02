import { findClosingBracket, type Token, tokenizeCode } from '../../../../languages/syntax/lexer.js';
import { expansionAt, OPAQUE } from './macro-rules.js';

export interface Macros {
  /** The text that the parser gets: what the macros stand for in place of their uses. */
  expanded: string;
  /** `#define` lines that make the compiler read the same. */
  definitions: string[];
  /** Macros that take something that is no expression. Each gives a value of its own shape. */
  opaque: string[];
  lacksReturnType: boolean;
}

/** Finds the names that can only be macros, by where they stand. */
export function findMacros(source: string): Macros {
  const text = source.replace(/^[ \t]*#(?:.*\\\r?\n)*.*/gm, (directive) => directive.replace(/\S/g, ' '));
  const tokens = tokenizeCode(text, 'c');
  const body = tokens.findIndex((token) => token.text === '{');
  const layout = { tokens, text, body, nameAt: positionOfName(tokens, body) };
  const headOf = (at: number): string => `${tokens[at]?.text}${tokens[at + 1]?.text === '(' ? '(...)' : ''}`;

  const expansions = new Map<string, string | typeof OPAQUE>();
  for (const at of tokens.keys()) {
    const expansion = expansionAt(layout, at);
    if (expansion !== undefined && typeof expansions.get(headOf(at)) !== 'string')
      expansions.set(headOf(at), expansion);
  }
  let expanded = '';
  let copied = 0;
  for (let at = 0; at < tokens.length; at++) {
    const { text: name, start } = tokens[at] as Token;
    const expansion = expansions.get(headOf(at));
    if (expansion === undefined) continue;
    if (tokens[at + 1]?.text === '(') at = findClosingBracket(tokens, at + 1);
    expanded += source.slice(copied, start) + (typeof expansion === 'string' ? expansion : `${name}()`);
    copied = (tokens[at]?.start ?? source.length) + (tokens[at]?.text.length ?? 0);
  }
  return {
    expanded: expanded + source.slice(copied),
    definitions: [...expansions].flatMap(([head, value]) => (value === OPAQUE ? [] : `#define ${head} ${value}`)),
    opaque: [...expansions].flatMap(([head, value]) => (value === OPAQUE ? head.replace('(...)', '') : [])),
    lacksReturnType: layout.nameAt === 0 && !expansions.has(headOf(0)),
  };
}

/** Before the last bracket of the head that holds no annotation. */
function positionOfName(tokens: readonly Token[], body: number): number {
  let found = -1;
  for (let at = 0; at < body && tokens[at]?.text !== ';'; at++) {
    if (tokens[at + 1]?.text !== '(') continue;
    if (found < 0 || !/^(\)|__(acquires|releases|must_hold|attribute__))/.test(tokens[at]?.text ?? '')) found = at;
    at = findClosingBracket(tokens, at + 1) - 1;
  }
  return found;
}
