import { isCFamily } from '../../../languages/index.js';
import type { Language } from '../../../languages/language.js';
import type { Span } from '../../../languages/syntax/functions.js';
import { loadSyntax, type Node } from '../../../languages/syntax/parser.js';

/** A piece of a file, parsed with whatever it takes around it. */
export interface Snippet {
  root: Node;
  /** With the surroundings. */
  text: string;
  /** Where the piece itself lies in `text`. */
  own: Span;
  /** That of the grammar that read it. */
  language: Language;
  /** It parses only in a class, after a return type, or with its annotations left out. */
  needs?: 'class' | 'return-type' | 'masks';
}

type Frame = { prefix: string; suffix: string; needs?: Snippet['needs']; language?: Language };

const BARE: Frame = { prefix: '', suffix: '' };
const IN_CLASS: Frame = { prefix: 'class W {\n', suffix: '\n}', needs: 'class' };
const AFTER_TYPE: Frame = { prefix: 'int ', suffix: '', needs: 'return-type' };
const SCRIPT = [BARE, IN_CLASS, { prefix: '({\n', suffix: '\n})', needs: 'class' as const }];
const FRAMES: Readonly<Record<Language, readonly Frame[]>> = {
  // Data sets call C++ C.
  c: [BARE, AFTER_TYPE, { ...BARE, language: 'cpp' }],
  cpp: [BARE, AFTER_TYPE, { ...IN_CLASS, suffix: '\n};' }],
  java: [IN_CLASS],
  javascript: SCRIPT,
  typescript: SCRIPT,
  python: [BARE],
  go: [BARE],
  rust: [BARE],
};
/** Macros that stand for an attribute or for nothing, and that no grammar knows. */
const ANNOTATIONS =
  /\b(__(user|iomem|init|exit|force|rcu|percpu|maybe_unused|always_unused|always_inline|cold|net_init)|asmlinkage|noinline|TSRMLS_[CD]C|G_GNUC_UNUSED|ATTRIBUTE_UNUSED|[A-Z]\w*Export|[A-Z_]+_API)\b/g;

/** Reads it in the first way that gives no error, or else as it is. */
export async function readSnippet<T>(code: string, language: Language, use: (snippet: Snippet) => T): Promise<T> {
  const masked = isCFamily(language) ? code.replace(ANNOTATIONS, (word) => ' '.repeat(word.length)) : code;
  const attempts = [...new Set([code, masked])].flatMap((seen) =>
    FRAMES[language].map((frame) => ({ seen, ...frame })),
  );
  for (const [index, { seen, prefix, suffix, ...frame }] of [...attempts, ...attempts.slice(0, 1)].entries()) {
    const syntax = await loadSyntax(frame.language ?? language);
    const needs = frame.needs ?? (seen === code ? undefined : 'masks');
    const own = { start: prefix.length, end: prefix.length + code.length };
    const used = syntax.read(prefix + seen + suffix, (root) =>
      root.hasError && index < attempts.length
        ? undefined
        : { value: use({ root, text: prefix + code + suffix, own, language: syntax.language, needs }) },
    );
    if (used) return used.value;
  }
  throw new Error('the last reading takes any code');
}

export function leavesOf(root: Node): Node[] {
  const leaves: Node[] = [];
  const waiting: Node[] = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (node.childCount === 0) leaves.push(node);
    else for (const child of node.children.toReversed()) if (child) waiting.push(child);
  }
  return leaves;
}
