import { PACKS } from '../../../languages/index.js';
import type { Span } from '../../../languages/syntax/functions.js';
import {
  findClosingBracket,
  followsMemberAccess,
  type Token,
  textAt,
  tokenizeCode,
} from '../../../languages/syntax/lexer.js';
import type { ParsedFunction } from '../../../languages/transform-rules.js';

/** An assignment or the like, or a mark whose meaning tokens alone do not tell. */
const MAY_HAVE_EFFECT = /^(\+\+|--|[-+*/%&|^:]?=|<<=|>>=|#|await|yield|<)$/;

/** The arguments of each call and declaration of the function in its text, or why they cannot be put in another order. */
export function findArgumentLists(fn: ParsedFunction): Span[][] | string {
  const { text, language, name, rules } = fn;
  if (!name) return [];
  const tokens = tokenizeCode(text, language);
  const lists: Span[][] = [];
  for (const [at, token] of tokens.entries()) {
    if (rules.interpolatesStrings && isTemplateWith(name.text, token)) return 'used-in-a-template';
    if (token.text !== name.text || token.start === name.startIndex) continue;
    if (rules.hasNoMethods && followsMemberAccess(tokens, at)) continue;
    const spans = readArguments(fn, tokens, at);
    if (typeof spans === 'string') return spans;
    lists.push(spans);
  }
  return lists;
}

function isTemplateWith(name: string, { kind, text }: Token): boolean {
  return kind === 'string' && text.includes('{') && text.split(/[^\w$]+/).includes(name);
}

/** `at` is the position of the function's name. */
function readArguments(fn: ParsedFunction, tokens: readonly Token[], at: number): Span[] | string {
  const { text, language, parameters, rules } = fn;
  if (PACKS[language].syntax.allowsOverloads) return 'may-be-overloaded';
  if (textAt(tokens, at + 1) !== '(' || textAt(tokens, at - 1) === '.') return 'used-as-a-value';
  const inner = tokens.slice(at + 2, findClosingBracket(tokens, at + 1));
  const spans = splitAtCommas(inner);
  const spreads = rules.spreadOperator ? ['...', rules.spreadOperator] : ['...'];
  if (spans.some(({ start }) => spreads.some((mark) => text.startsWith(mark, start)))) return 'variadic';
  if (mayHaveEffects(inner) || spans.length !== parameters.length) return 'order-of-arguments-matters';
  return spans;
}

function mayHaveEffects(tokens: readonly Token[]): boolean {
  return tokens.some(({ text }, at) => {
    if (text !== '(') return MAY_HAVE_EFFECT.test(text);
    const callee = textAt(tokens, at - 1);
    return /[\w)\]]$/.test(callee) && callee !== 'sizeof';
  });
}

function splitAtCommas(tokens: readonly Token[]): Span[] {
  const spans: Span[] = [];
  let first = 0;
  for (let at = 0; at <= tokens.length; at++) {
    const text = textAt(tokens, at);
    const endsArgument = at === tokens.length || text === ',';
    if (['(', '[', '{'].includes(text)) at = findClosingBracket(tokens, at);
    else if (endsArgument && at > first) {
      const last = tokens[at - 1] as Token;
      spans.push({ start: (tokens[first] as Token).start, end: last.start + last.text.length });
      first = at + 1;
    }
  }
  return spans;
}
