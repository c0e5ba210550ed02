// Tells a function's definition from a call of it, in text of any language that need not parse.
import { groupBy } from '../../lib/groups.js';

/** An escaped quote opens no string, or an unclosed line of them would take quadratic time. */
const LITERALS_AND_LINE_COMMENTS = /(?<!\\)(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|`[^`]*`|\/\/.*/g;
const LITERALS_AND_COMMENTS = new RegExp(
  String.raw`${LITERALS_AND_LINE_COMMENTS.source}|/\*[\s\S]*?\*/|(/\*[\s\S]*)`,
  'g',
);

const BY_KEYWORD = /\b(?:def|fn|function|func(?: *\([^()\n]{1,200}\))?)[ \t*]+([\p{L}\p{N}_$]+)\s*[(<[]/gu;
const BY_ASSIGNMENT =
  /(?<![\p{L}\p{N}_$])([\p{L}\p{N}_$]+) *(?::[^=;(){}\n]{1,100}=|[=:])\s*(?:async\s*)?(?:function\b|(?:\([^()]{0,500}\)(?::[^=;\n]{1,100})?|[\w$]+)\s*=>)/gu;
/** From the start of a line or a block: annotations, modifiers and a type, then the name. */
const HEAD = /(?:^|[{};])((?:@[\w.]+\([^()\n]{0,200}\)|[^=(){};\n]){1,300})\(/gm;
const NAME = /(?<![\p{L}\p{N}_$.])([\p{L}\p{N}_$]+)(?:<[^()]*>|\])?\s*$/u;
const STATEMENT = /\b(if|elif|else|for|while|switch|match|with|catch|return|assert|await)\b/;
const NEVER_A_NAME = /^(if|elif|else|for|while|switch|return)$/;
/** Parentheses that come before a function's own, as in `API(int) get(void)`. */
const IN_A_TYPE =
  /\b__attribute__ ?\(\([^\n;{}]{0,200}?\)\)|\b(?:__declspec|[A-Z][A-Z\d_]+) ?\([^()\n]{0,200}\)(?=[ \t]*[\w*])/g;
/** What may stand between the parameters and the body: the rest of the line, a clause, or K&R's declarations. */
const BEFORE_BODY =
  /^(?![ \t]*[.,)])[^;{}\n]*(?:\n\s*(?:throws\b|noexcept\b|const\b(?![ \t]*[\w{[])|:|->)[^;{}]*|(?:\n[ \t]*\w[^;(){}=\n]*;[ \t]*\r?)*\n\s*)?\{/;
const LOOK_AHEAD = 1000;

/** The names of the functions that a text defines, and how often it defines each. */
export function definedNames(text: string): Map<string, number> {
  const code = withoutLiteralsAndComments(text).replace(IN_A_TYPE, 'type ');
  const byForm = [BY_KEYWORD, BY_ASSIGNMENT].map((form) => [...code.matchAll(form)].map(([, name = '']) => name));
  const counts = new Map<string, number>();
  // Several forms may match one definition.
  for (const names of [...byForm, namesBeforeBodies(code)]) {
    for (const [name, { length }] of groupBy(names, (one) => one))
      counts.set(name, Math.max(length, counts.get(name) ?? 0));
  }
  return counts;
}

function namesBeforeBodies(code: string): string[] {
  const names: string[] = [];
  const closers = closingParentheses(code);
  for (const { 0: whole, 1: head = '', index } of code.matchAll(HEAD)) {
    const name = NAME.exec(head)?.[1];
    const close = closers.get(index + whole.length - 1);
    if (name === undefined || close === undefined) continue;
    if (NEVER_A_NAME.test(name) || STATEMENT.test(head.replace(NAME, ''))) continue;
    if (BEFORE_BODY.test(code.slice(close + 1, close + LOOK_AHEAD))) names.push(name);
  }
  return names;
}

/** A comment that is never closed may be none, as in Python. It is matched all the same, so that it is searched only once. */
function withoutLiteralsAndComments(text: string): string {
  return text.replace(LITERALS_AND_COMMENTS, (_whole, unclosed = '') =>
    unclosed.replace(LITERALS_AND_LINE_COMMENTS, ''),
  );
}

export function openBraces(code: string): number {
  const bare = withoutLiteralsAndComments(code);
  return bare.split('{').length - bare.split('}').length;
}

/** By the offset of the one that opens. */
function closingParentheses(code: string): Map<number, number> {
  const closers = new Map<number, number>();
  const open: number[] = [];
  for (const { 0: mark, index } of code.matchAll(/[()]/g)) {
    if (mark === '(') open.push(index);
    else closers.set(open.pop() ?? -1, index);
  }
  return closers;
}
