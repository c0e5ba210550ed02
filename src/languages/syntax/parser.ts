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
  /** False for text that is so far from code that the parser's recovery from errors takes quadratic time. */
  isReadable(text: string): boolean;
}

/** Of CPU time. Real code needs about a tenth of that for each character. The parser has no count of this work. */
const PARSE_MICROSECONDS = { least: 2_000_000, perCharacter: 10 };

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
    return {
      language,
      read: (text, use) => readWith(parser, text, use),
      isReadable: (text) => parsesInTime(parser, text),
    };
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

function parsesInTime(parser: Parser, text: string): boolean {
  const limit = PARSE_MICROSECONDS.least + PARSE_MICROSECONDS.perCharacter * text.length;
  const start = process.cpuUsage();
  const tree = parser.parse(text, null, { progressCallback: () => process.cpuUsage(start).user > limit });
  // Otherwise the next text would be taken for the rest of this one.
  parser.reset();
  tree?.delete();
  return tree !== null;
}

export function findNodes(root: Node, types: string[]): Node[] {
  return root.descendantsOfType(types).filter((node) => node !== null);
}
