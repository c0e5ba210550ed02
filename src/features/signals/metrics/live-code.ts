import { isCFamily } from '../../../languages/index.js';
import type { Language } from '../../../languages/language.js';
import {
  bodyOpening,
  findClosingBracket,
  pythonLinesOf,
  type Token,
  tokenizeCode,
} from '../../../languages/syntax/lexer.js';

const NEVER = new Set(['0', 'false', 'False', 'FALSE', 'None', 'NULL']);
/** In C, `raise` and `throw` are ordinary functions. */
const LEAVES: Readonly<Record<Language, readonly string[]>> = {
  c: ['return'],
  cpp: ['return', 'throw'],
  java: ['return', 'throw'],
  javascript: ['return', 'throw'],
  typescript: ['return', 'throw'],
  python: ['return', 'raise'],
  go: ['return'],
  rust: ['return'],
};
/** What starts a declaration that can be called from above it. */
const HOISTED: Readonly<Partial<Record<Language, RegExp>>> = {
  javascript: /^(async )?function /,
  typescript: /^(async )?function /,
  rust: /^(async |const |unsafe )?fn /,
};
/** Stands where a Python block ends, as a brace would. */
const DEDENT: Token = { text: '<dedent>', start: -1, kind: 'mark' };

/** A function's tokens without comments, layout and code that plainly cannot run, and where its body starts among them. */
export function liveCode(text: string, language: Language): { tokens: string[]; body: number } {
  const source = isCFamily(language) ? withoutDisabled(text) : text;
  const all = tokenizeCode(source, language);
  const live = language === 'python' ? livePython(all, source) : liveInBraces(all, source, language);
  return { tokens: live.map((token) => token.text), body: bodyOpening(live, language) + 1 };
}

function withoutDisabled(text: string): string {
  let depth = 0;
  return text
    .split('\n')
    .filter((line) => {
      const [, directive, condition = ''] = /^\s*#\s*(if|el|endif)\w*(.*)/.exec(line) ?? [];
      if (depth === 0) depth = Number(directive === 'if' && /^\s*\(?0\)?\s*($|\/[*/])/.test(condition));
      else if (directive === 'if') depth++;
      else if (directive === 'endif' || (directive === 'el' && depth === 1)) return depth-- < 0;
      return depth === 0;
    })
    .join('\n');
}

function liveInBraces(tokens: readonly Token[], text: string, language: Language): Token[] {
  const word = (at: number): string => tokens[at]?.text ?? '';
  const startsLine = (at: number): boolean => text.slice(tokens[at - 1]?.start, tokens[at]?.start).includes('\n');
  const needsSemicolons = !['go', 'javascript', 'typescript'].includes(language);
  const followsBareEnd = (at: number): boolean =>
    !needsSemicolons && startsLine(at) && /^[\w)\]}"'`]/.test(word(at - 1)) && /^\w/.test(word(at));
  const followsStatement = (at: number): boolean => [';', '}'].includes(word(at - 1)) || followsBareEnd(at);
  /** The last token of the statement or block that starts here. */
  const endOf = (start: number): number => {
    let at = start;
    for (; at < tokens.length && word(at) !== ';'; at++) {
      if (word(at) === '}' || (at > start && followsBareEnd(at))) return at - 1;
      if ('([{'.includes(word(at))) at = findClosingBracket(tokens, at);
      if (word(start) === '{') break;
    }
    return at;
  };
  /** Nothing jumps here unless it has a label. The other branch of an #if may be the one that is compiled. */
  const isReachable = (at: number): boolean =>
    ['}', 'case', 'default', '#'].includes(word(at)) || (word(at + 1) === ':' && followsStatement(at));
  /** C's error paths often stand in `if (0) { label: ... }`. */
  const isJumpedInto = (block: number): boolean =>
    word(block) === '{' &&
    word(block + 2) === ':' &&
    tokens.some(({ text }, at) => text === 'goto' && word(at + 1) === word(block + 1));
  const isHoisted = (at: number): boolean =>
    followsStatement(at) && HOISTED[language]?.test(`${word(at)} ${word(at + 1)} `) === true;

  const live: Token[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const hasBrackets = word(at + 1) === '(' && word(at + 3) === ')';
    const rules = at + (hasBrackets ? 4 : 2);
    if (
      ['if', 'while'].includes(word(at)) &&
      NEVER.has(word(at + (hasBrackets ? 2 : 1))) &&
      (hasBrackets ? word(rules) !== ';' : word(rules) === '{') &&
      !isJumpedInto(rules)
    ) {
      at = endOf(rules);
      if (word(at + 1) === 'else') at++;
    } else if (
      LEAVES[language].includes(word(at)) &&
      (['{', ';', '}'].includes(word(at - 1)) || (language === 'go' && startsLine(at)))
    ) {
      const end = endOf(at);
      for (; at <= end && at < tokens.length; at++) live.push(tokens[at] as Token);
      while (at < tokens.length && !isReachable(at)) {
        const body = isHoisted(at) ? at + bodyOpening(tokens.slice(at), language) : at;
        const next = (word(body) === '{' ? findClosingBracket(tokens, body) : at) + 1;
        if (body > at) for (const token of liveInBraces(tokens.slice(at, next), text, language)) live.push(token);
        at = Math.max(next, at + 1);
      }
      at--;
    } else live.push(tokens[at] as Token);
  }
  return live;
}

function livePython(tokens: readonly Token[], text: string): Token[] {
  let deadFrom = Number.POSITIVE_INFINITY;
  let open = 0;
  return pythonLinesOf(tokens, text).flatMap(({ depth, tokens: line }) => {
    if (depth >= deadFrom) return [];
    const [first = '', second = '', third] = line.map((token) => token.text);
    const isNever = ['if', 'while'].includes(first) && NEVER.has(second) && third === ':';
    deadFrom = isNever ? depth + 1 : LEAVES.python.includes(first) ? depth : Number.POSITIVE_INFINITY;
    const doesNothing = line.length === 1 && (line[0]?.kind === 'string' || first === 'pass' || first === '...');
    if (isNever || doesNothing) return [];
    const closed = Array<Token>(Math.max(0, open - depth)).fill(DEDENT);
    open = depth + Number(line.at(-1)?.text === ':');
    return [...closed, ...line];
  });
}
