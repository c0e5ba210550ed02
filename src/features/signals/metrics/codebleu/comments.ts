import type { Language } from '../../../../languages/language.js';
import { isBlank } from '../python-text.js';

// It knows nothing of backticks or regular expressions, and neither does the reference.
const COMMENT_OR_STRING = /\/\/[^\n]*|\/\*[\s\S]*?\*\/|'(?:\\[\s\S]|[^\\'])*'|"(?:\\[\s\S]|[^\\"])*"/g;

const PYTHON_TOKEN = new RegExp(
  [
    /(?<joint>\\\r?\n)|(?<comment>#[^\r\n]*)|(?<newline>\r?\n)/,
    /(?<string>(?:[rR][bBfF]?|[bBfF][rR]?|[uU])?(?:(?<triple>'''|""")(?:\\[\s\S]|[^\\])*?(?<closed>\k<triple>|$)|'(?:\\\r?\n|\\.|[^\\'\n])*'|"(?:\\\r?\n|\\.|[^\\"\n])*"))/,
    /[\p{L}\p{N}_]+|[^ \t\f]/u,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);

/** The text that the reference parses: no comments, no docstrings and no blank lines. */
export function withoutComments(text: string, language: Language): string {
  const stripped = language === 'python' ? rebuildPython(text) : withoutSlashComments(text);
  if (stripped === undefined) return text;
  const lines = stripped.split('\n').filter((line) => !isBlank(line));
  return lines.join('\n');
}

function withoutSlashComments(text: string): string {
  return text.replace(COMMENT_OR_STRING, (found) => (found[0] === '/' ? ' ' : found));
}

/** The text put together again from its tokens, as the reference does. Undefined where Python 3.11's tokenizer gives up. */
function rebuildPython(text: string): string | undefined {
  const indents = [0];
  const state: LineState = { depth: 0, startsStatement: true, followsBreak: true };
  let rebuilt = '';
  let end = 0;
  for (const { 0: token, index, groups = {} } of text.matchAll(PYTHON_TOKEN)) {
    if (groups.triple && !groups.closed) return undefined;
    let gap = ' '.repeat(index - end);
    if (state.startsStatement && !groups.comment && !groups.newline) {
      const indentation = text.slice(end, index);
      const change = changeIndentation(indents, columnAfter(indentation));
      if (change === 'inconsistent') return undefined;
      if (change === 'indent') gap = indentation;
      if (change !== 'none') state.followsBreak = change === 'indent';
      state.startsStatement = false;
    }
    end = index + token.length;
    if (groups.joint) continue;

    const isDocstring = groups.string !== undefined && (state.followsBreak || isAtMargin(text, index));
    rebuilt += groups.comment || isDocstring ? gap : gap + token;
    advance(state, token, groups.newline !== undefined);
  }
  return state.depth === 0 ? rebuilt : undefined;
}

interface LineState {
  /** How many brackets are open. */
  depth: number;
  startsStatement: boolean;
  /** The last token was the end of a statement or an indent. The reference takes a string there for a docstring. */
  followsBreak: boolean;
}

function advance(state: LineState, token: string, isNewline: boolean): void {
  if (token.length === 1) {
    if ('([{'.includes(token)) state.depth++;
    if (')]}'.includes(token)) state.depth--;
  }
  state.followsBreak = isNewline && !state.startsStatement && state.depth <= 0;
  if (state.followsBreak && state.depth === 0) state.startsStatement = true;
}

/** Brings the stack of open blocks' columns up to a statement at `column`. */
function changeIndentation(indents: number[], column: number): 'none' | 'indent' | 'dedent' | 'inconsistent' {
  const current = indents.at(-1) as number;
  if (column === current) return 'none';
  if (column > current) {
    indents.push(column);
    return 'indent';
  }
  while (column < (indents.at(-1) as number)) indents.pop();
  return column === indents.at(-1) ? 'dedent' : 'inconsistent';
}

function columnAfter(indentation: string): number {
  let column = 0;
  for (const space of indentation) {
    if (space === '\t') column += 8 - (column % 8);
    else if (space === '\f') column = 0;
    else column++;
  }
  return column;
}

function isAtMargin(text: string, index: number): boolean {
  return index === 0 || text[index - 1] === '\n';
}
