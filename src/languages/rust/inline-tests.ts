import type { FileChange, FileState } from '../../lib/diff/changes.js';
import { bytesAsText } from '../../lib/diff/folder-tree.js';
import { edited } from '../syntax/edits.js';
import type { Span } from '../syntax/functions.js';
import { loadSyntax, type Syntax } from '../syntax/parser.js';

const MARKS_A_TEST = /^#\[(cfg\((all\()?test\b|(\w+::)?test\b)/;

/** Rust keeps tests in its source files. This takes such a change apart into one to the code and one to the tests. */
export async function splitInlineTests(change: FileChange): Promise<{ code: FileChange; tests?: FileChange }> {
  const { path, before, after } = change;
  if (!path.endsWith('.rs') || !before || !after) return { code: change };
  const syntax = await loadSyntax('rust');
  const old = partsOf(syntax, bytesAsText(before));
  const current = partsOf(syntax, bytesAsText(after));
  if (old.tests === current.tests) return { code: change };
  const file = (code: string, tests: string): FileState => ({
    ...after,
    content: Buffer.from(`${code}\n${tests}\n`, 'latin1'),
  });
  return {
    code: { path, before, after: old.code.trim() === current.code.trim() ? before : file(current.code, old.tests) },
    tests: { path, before, after: file(old.code, current.tests) },
  };
}

/** The code of one file with the inline tests of another. */
export async function withInlineTestsOf(code: FileState, tests: FileState): Promise<FileState> {
  const syntax = await loadSyntax('rust');
  const text = `${partsOf(syntax, bytesAsText(code)).code}\n${partsOf(syntax, bytesAsText(tests)).tests}\n`;
  return { ...code, content: Buffer.from(text, 'latin1') };
}

function partsOf(syntax: Syntax, text: string): { code: string; tests: string } {
  const spans = syntax.read(text, (root) => {
    const found: Span[] = [];
    let attributes: { start: number; isTest: boolean } | undefined;
    for (const item of root.namedChildren) {
      if (!item || item.type.endsWith('comment')) continue;
      if (item.type === 'attribute_item') {
        attributes = {
          start: attributes?.start ?? item.startIndex,
          isTest: attributes?.isTest || MARKS_A_TEST.test(item.text),
        };
        continue;
      }
      if (attributes?.isTest) found.push({ start: attributes.start, end: item.endIndex });
      attributes = undefined;
    }
    return found;
  });
  return {
    code: edited(
      text,
      spans.map((span) => ({ ...span, text: '' })),
    ),
    tests: spans.map(({ start, end }) => text.slice(start, end)).join('\n\n'),
  };
}
