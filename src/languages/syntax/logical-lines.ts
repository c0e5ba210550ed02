import type { Token } from './lexer.js';

/** One statement or block header of a language whose blocks are made by indentation. */
export interface LogicalLine {
  /** 1 for the outermost lines, however far they are indented. */
  depth: number;
  tokens: Token[];
}

const OPENS_BLOCK = /^(if|elif|else|while|for|try|except|finally|with|def|class|async)$/;

/** Groups code tokens into lines. A body on its header's line counts as the next line. */
export function logicalLines(tokens: readonly Token[], code: string): LogicalLine[] {
  const lines: LogicalLine[] = [];
  const indents: number[] = [];
  let brackets = 0;
  let end = 0;

  const startLine = (gap: string): void => {
    const indent = gap.length - gap.lastIndexOf('\n');
    // Trimming a method takes the indentation from its first line alone, which may be a decorator.
    if (lines.length === 1 && firstWord(lines[0]) === '@') indents.pop();
    while ((indents.at(-1) ?? 0) >= indent) indents.pop();
    indents.push(indent);
    lines.push({ depth: indents.length, tokens: [] });
  };

  for (const token of tokens) {
    const last = lines.at(-1);
    const gap = code.slice(end, token.start);
    const isInBrackets = brackets > 0;
    const followsLineBreak = gap.includes('\n') && code[end - 1] !== '\\';
    if (!last || (followsLineBreak && !isInBrackets)) startLine(gap);
    else if (!isInBrackets && isBlockHeader(last)) lines.push({ depth: last.depth + 1, tokens: [] });
    lines.at(-1)?.tokens.push(token);
    if ('([{'.includes(token.text)) brackets++;
    if (')]}'.includes(token.text)) brackets--;
    end = token.start + token.text.length;
  }
  return lines;
}

function firstWord(line: LogicalLine | undefined): string {
  return line?.tokens[0]?.text ?? '';
}

function isBlockHeader(line: LogicalLine): boolean {
  return line.tokens.at(-1)?.text === ':' && OPENS_BLOCK.test(firstWord(line));
}
