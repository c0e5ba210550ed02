import { join } from 'node:path';
import type { Node, Parser } from 'web-tree-sitter';
import { PACKAGE_ROOT } from '../../lib/installation.js';
import { once, remember } from '../../lib/memo.js';
import type { Language } from '../language.js';

export type { Node };

/** A language's parser. Offsets count UTF-16 units. */
export interface Syntax {
  language: Language;
  /** The nodes are gone once `use` returns. */
  read<T>(text: string, use: (root: Node) => T): T;
}

const runtime = once(async () => {
  const treeSitter = await import('web-tree-sitter');
  await treeSitter.Parser.init();
  return treeSitter;
});
const loaded = new Map<Language, Promise<Syntax>>();

export function loadSyntax(language: Language): Promise<Syntax> {
  return remember(loaded, language, async (): Promise<Syntax> => {
    const treeSitter = await runtime();
    const grammar = await treeSitter.Language.load(
      join(PACKAGE_ROOT, 'dist/languages/syntax/grammars', `${language}.wasm`),
    );
    const parser = new treeSitter.Parser().setLanguage(grammar);
    return { language, read: (text, use) => readWith(parser, text, use) };
  });
}

function readWith<T>(parser: Parser, text: string, use: (root: Node) => T): T {
  const tree = parser.parse(text);
  if (!tree) throw new Error('the parser has no language');
  try {
    return use(tree.rootNode);
  } finally {
    tree.delete();
  }
}

export function findNodes(root: Node, types: string[]): Node[] {
  return root.descendantsOfType(types).filter((node) => node !== null);
}
