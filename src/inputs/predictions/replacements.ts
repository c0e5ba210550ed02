import type { Span } from '../../languages/syntax/functions.js';
import { toBytes } from '../../lib/diff/bytes.js';
import type { FileTree } from '../../lib/diff/changes.js';
import { fileIn } from '../../lib/diff/folder-tree.js';
import { groupBy } from '../../lib/groups.js';
import { indentationBefore } from './function-pairs.js';

export interface Replacement extends Span {
  file: string;
  text: string;
  /** It replaces nothing, and goes above the line on which it starts. */
  isInsertion?: boolean;
}

/** The new content of each file that has a replacement. */
export function rewriteFiles(base: FileTree, replacements: readonly Replacement[]): Record<string, Buffer> {
  const byFile = groupBy(replacements, ({ file }) => file);
  const files = [...byFile].map(([file, own]) => {
    const content = fileIn(base, file)?.content ?? Buffer.alloc(0);
    return [file, applyReplacements(content, own)];
  });
  return Object.fromEntries(files);
}

/** Splices whole lines of bytes, so that bytes that are not UTF-8 survive outside the replaced lines. */
function applyReplacements(content: Buffer, replacements: readonly Replacement[]): Buffer {
  const text = content.toString();
  const lines = content.toString('latin1').split('\n');
  const carriageReturn = text.includes('\r\n') ? '\r' : '';
  let limit = Number.POSITIVE_INFINITY;
  for (const { start, end, text: code, isInsertion } of replacements.toSorted((a, b) => b.start - a.start)) {
    if (end > limit) continue;
    limit = start;

    const indentation = indentationBefore(text, start);
    const body = reindent(code.trimEnd(), indentation).replace(/\r?\n/g, `${carriageReturn}\n`);
    const linesBefore = text.slice(0, start).split('\n');
    const firstLine = linesBefore.length - 1;
    if (isInsertion) {
      lines.splice(firstLine, 0, toBytes(indentation + body + carriageReturn));
      continue;
    }
    const lineCount = text.slice(start, end).split('\n').length;
    const [restOfLine] = text.slice(end).split('\n', 1);
    lines.splice(firstLine, lineCount, toBytes(`${linesBefore.at(-1)}${body}${restOfLine}`));
  }
  return Buffer.from(lines.join('\n'), 'latin1');
}

/**
 * Shifts the lines so that the first would stand at `indentation`, and leaves that first line bare. A comment in Python
 * may stand at any depth, so the first line after it tells how far to shift.
 */
export function reindent(code: string, indentation: string): string {
  const text = code.replace(/^(\s*\n)+/, '');
  const own = /^[ \t]*(?=\S)(?!#\s)/m.exec(text)?.[0] ?? '';
  if (own === indentation) return text.trimStart();

  const shift = (line: string): string => {
    if (line === '' || line === '\r' || !line.startsWith(own)) return line;
    return indentation + line.slice(own.length);
  };
  return text.split('\n').map(shift).join('\n').trimStart();
}
