import { findClosingBracket, type Token, tokenizeCode } from '../../../../languages/syntax/lexer.js';
import { inferExpansion, OPAQUE, type TokenLayout } from './macro-rules.js';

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
  const expansions = findExpansions(layout);

  const definitions: string[] = [];
  const opaque: string[] = [];
  for (const [head, expansion] of expansions) {
    if (expansion === OPAQUE) opaque.push(head.replace('(...)', ''));
    else definitions.push(`#define ${head} ${expansion}`);
  }
  return {
    expanded: expand(source, tokens, expansions),
    definitions,
    opaque,
    lacksReturnType: layout.nameAt === 0 && !expansions.has(macroHead(tokens, 0)),
  };
}

/** By the macro's head. */
type Expansions = Map<string, string | typeof OPAQUE>;

/** `NAME` or `NAME(...)`, as in a `#define`. */
function macroHead(tokens: readonly Token[], at: number): string {
  const parameters = tokens[at + 1]?.text === '(' ? '(...)' : '';
  return `${tokens[at]?.text}${parameters}`;
}

/** Of a macro's uses, the first that gives it a text decides. */
function findExpansions(layout: TokenLayout): Expansions {
  const expansions: Expansions = new Map();
  for (const at of layout.tokens.keys()) {
    const expansion = inferExpansion(layout, at);
    if (expansion === undefined) continue;
    const head = macroHead(layout.tokens, at);
    if (typeof expansions.get(head) !== 'string') expansions.set(head, expansion);
  }
  return expansions;
}

function expand(source: string, tokens: readonly Token[], expansions: Expansions): string {
  let expanded = '';
  let copied = 0;
  for (let at = 0; at < tokens.length; at++) {
    const { text: name, start } = tokens[at] as Token;
    const expansion = expansions.get(macroHead(tokens, at));
    if (expansion === undefined) continue;
    expanded += source.slice(copied, start);
    expanded += expansion === OPAQUE ? `${name}()` : expansion;

    if (tokens[at + 1]?.text === '(') at = findClosingBracket(tokens, at + 1);
    const last = tokens[at];
    copied = last ? last.start + last.text.length : source.length;
  }
  return expanded + source.slice(copied);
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
