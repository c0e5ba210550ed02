import { PACKS } from '../../languages/index.js';
import { edited } from '../../languages/syntax/edits.js';
import { type FunctionSpan, functionsIn } from '../../languages/syntax/functions.js';
import type { Syntax } from '../../languages/syntax/parser.js';

/**
 * A reply's blocks, with each function defined once: as its last block has it, and where its first block has it, since
 * C needs a helper above its callers.
 */
export function withoutRepeats(blocks: readonly string[], syntax: Syntax): string[] {
  const { allowsOverloads } = PACKS[syntax.language].syntax;
  const found = blocks.map((code) => {
    const keyOf = ({ path, start }: FunctionSpan): string =>
      allowsOverloads ? path + (/\([^)]*/.exec(code.slice(start))?.[0].replace(/\s/g, '') ?? '') : path;
    return functionsIn(syntax, code)
      .filter(({ isNested }) => !isNested)
      .map((span) => ({ ...span.outer, key: keyOf(span), text: code.slice(span.outer.start, span.outer.end) }));
  });
  return blocks
    .map((code, index) => {
      const earlier = found.slice(0, index).flat();
      const later = found.slice(index + 1).flat();
      const edits = (found[index] ?? []).map((one) => {
        const isSame = ({ key }: { key: string }): boolean => key === one.key;
        return { ...one, text: earlier.some(isSame) ? '' : (later.findLast(isSame) ?? one).text };
      });
      const text = edited(code, edits);
      return text === code ? code : text.replace(/^\s*\n/, '');
    })
    .filter((code) => code.trim() !== '');
}
