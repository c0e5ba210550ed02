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
  const stripped =
    language === 'python'
      ? rebuiltPython(text)
      : text.replace(COMMENT_OR_STRING, (found) => (found[0] === '/' ? ' ' : found));
  return (
    stripped
      ?.split('\n')
      .filter((line) => !isBlank(line))
      .join('\n') ?? text
  );
}

/** The text put together again from its tokens, as the reference does. Undefined where Python 3.11's tokenizer gives up. */
function rebuiltPython(text: string): string | undefined {
  const indents = [0];
  let rebuilt = '';
  let end = 0;
  let depth = 0;
  let startsStatement = true;
  let followsBreak = true;
  for (const { 0: token, index, groups = {} } of text.matchAll(PYTHON_TOKEN)) {
    let gap = ' '.repeat(index - end);
    const isAtMargin = index === 0 || text[index - 1] === '\n';
    if (groups.triple && !groups.closed) return undefined;
    if (startsStatement && !groups.comment && !groups.newline) {
      const column = [...text.slice(end, index)].reduce(
        (at, space) => (space === '\t' ? at + 8 - (at % 8) : space === '\f' ? 0 : at + 1),
        0,
      );
      if (column > (indents.at(-1) as number)) [gap, followsBreak] = [text.slice(end, index), true];
      else if (column < (indents.at(-1) as number)) followsBreak = false;
      while (column < (indents.at(-1) as number)) indents.pop();
      if (column > (indents.at(-1) as number) && !followsBreak) return undefined;
      if (column > (indents.at(-1) as number)) indents.push(column);
      startsStatement = false;
    }
    end = index + token.length;
    if (groups.joint) continue;
    const isDocstring = groups.string !== undefined && (followsBreak || isAtMargin);
    rebuilt += groups.comment || isDocstring ? gap : gap + token;
    if (token.length === 1) depth += Number('([{'.includes(token)) - Number(')]}'.includes(token));
    followsBreak = groups.newline !== undefined && !startsStatement && depth <= 0;
    startsStatement ||= followsBreak && depth === 0;
  }
  return depth === 0 ? rebuilt : undefined;
}
