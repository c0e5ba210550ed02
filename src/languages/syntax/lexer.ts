import type { Language } from '../language.js';

/** Enough of a token for work that must not depend on the code parsing. */
export interface Token {
  text: string;
  start: number;
  kind: 'word' | 'string' | 'comment' | 'mark';
}

const QUOTED = /"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*'/.source;
const REST = /([\p{L}\p{N}_$]+)|->|\+\+|--|<<=?|>>=?|&&|\|\||::|\.\.\.|[-+*/%&|^<>=!:]==?|\S/u.source;
const lexer = (comment: RegExp, string: string): RegExp => new RegExp(`(${comment.source})|(${string})|${REST}`, 'gu');
const SLASHES = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;

const C_LIKE = lexer(SLASHES, QUOTED);
const WITH_BACKTICKS = lexer(SLASHES, `\`[^\`]*\`|${QUOTED}`);
const LEXERS: Readonly<Record<Language, RegExp>> = {
  c: C_LIKE,
  cpp: C_LIKE,
  java: C_LIKE,
  javascript: WITH_BACKTICKS,
  typescript: WITH_BACKTICKS,
  go: WITH_BACKTICKS,
  // An apostrophe may also start a lifetime.
  rust: lexer(SLASHES, /"(?:[^"\\]|\\[\s\S])*"|'(?:[^'\\]|\\[^']{1,9}|\\')'/.source),
  python: lexer(/#.*/, `"""[\\s\\S]*?"""|'''[\\s\\S]*?'''|${QUOTED}`),
};

export function tokenize(text: string, language: Language): Token[] {
  return Array.from(text.matchAll(LEXERS[language]), (match) => ({
    text: match[0],
    start: match.index,
    kind: match[1] ? 'comment' : match[2] ? 'string' : match[3] ? 'word' : 'mark',
  }));
}

export function tokenizeCode(text: string, language: Language): Token[] {
  return tokenize(text, language).filter(({ kind }) => kind !== 'comment');
}

/** The position of the bracket that closes the one at `open`, or the number of tokens if none does. */
export function findClosingBracket(tokens: readonly Token[], open: number): number {
  const opening = tokens[open]?.text;
  const closing = { '(': ')', '[': ']', '{': '}' }[opening ?? ''];
  for (let [at, depth] = [open, 0]; at < tokens.length; at++) {
    const { text } = tokens[at] as Token;
    if (text === opening) depth++;
    else if (text === closing && --depth === 0) return at;
  }
  return tokens.length;
}

/** The position of the token that opens a function's body: its brace, or in Python its colon. -1 if there is none. */
export function bodyOpening(tokens: readonly Token[], language: Language): number {
  for (let at = 0; at < tokens.length; at++) {
    const { text } = tokens[at] as Token;
    if (text === (language === 'python' ? ':' : '{') && tokens[at - 1]?.text !== 'interface') return at;
    if (text === '(' || text === '[') at = findClosingBracket(tokens, at);
  }
  return tokens.findIndex(({ text }) => text === '{');
}

/** The same for two texts that differ in layout and comments alone. In Python, a line's depth is no layout. */
export function spellingOf(code: string, language: Language): string {
  const tokens = tokenizeCode(code, language);
  const spell = (some: readonly Token[]): string => some.map(({ text }) => text).join(' ');
  if (language !== 'python') return spell(tokens);
  return pythonLinesOf(tokens, code)
    .map((line) => `\n${line.depth} ${spell(line.tokens)}`)
    .join(' ');
}

export interface PythonLine {
  /** 1 for the outermost lines, however far they are indented. */
  depth: number;
  tokens: Token[];
}

const OPENS_BLOCK = /^(if|elif|else|while|for|try|except|finally|with|def|class|async)$/;

/** The logical lines of code tokens. A body on its header's line counts as the next line. */
export function pythonLinesOf(tokens: readonly Token[], code: string): PythonLine[] {
  const lines: PythonLine[] = [];
  const indents: number[] = [];
  let brackets = 0;
  let end = 0;
  for (const token of tokens) {
    const last = lines.at(-1);
    const gap = code.slice(end, token.start);
    const isAfterColon = brackets <= 0 && last?.tokens.at(-1)?.text === ':';
    if (!last || (brackets <= 0 && gap.includes('\n') && code[end - 1] !== '\\')) {
      const indent = gap.length - gap.lastIndexOf('\n');
      // Trimming a method takes the indentation from its first line alone, which may be a decorator.
      if (lines.length === 1 && last?.tokens[0]?.text === '@') indents.pop();
      while ((indents.at(-1) ?? 0) >= indent) indents.pop();
      lines.push({ depth: indents.push(indent), tokens: [] });
    } else if (isAfterColon && OPENS_BLOCK.test(last.tokens[0]?.text ?? ''))
      lines.push({ depth: last.depth + 1, tokens: [] });
    lines.at(-1)?.tokens.push(token);
    brackets += Number('([{'.includes(token.text)) - Number(')]}'.includes(token.text));
    end = token.start + token.text.length;
  }
  return lines;
}
