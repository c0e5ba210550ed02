import { PACKS } from '../../../languages/index.js';
import type { Language } from '../../../languages/language.js';
import { loadSyntax } from '../../../languages/syntax/parser.js';
import type { Frame, Snippet } from '../../../languages/transform-rules.js';

/** Reads it in the first way that gives no error, or else in the first way of all. */
export async function readSnippet<T>(code: string, language: Language, use: (snippet: Snippet) => T): Promise<T> {
  const { frames, macros } = await PACKS[language].transforms();
  const masked = macros?.maskAnnotations(code) ?? code;

  const read = async <R>(seen: string, frame: Frame, useSnippet: (snippet: Snippet) => R): Promise<R> => {
    const { prefix, suffix, language: readAs = language } = frame;
    const syntax = await loadSyntax(readAs);
    const rules = await PACKS[readAs].transforms();
    const needs = frame.needs ?? (seen === code ? undefined : 'masks');
    const own = { start: prefix.length, end: prefix.length + code.length };
    const text = prefix + code + suffix;
    return syntax.read(prefix + seen + suffix, (root) =>
      useSnippet({ root, text, own, language: readAs, rules, needs }),
    );
  };

  for (const seen of new Set([code, masked])) {
    for (const frame of frames) {
      const used = await read(seen, frame, (snippet) => (snippet.root.hasError ? undefined : { value: use(snippet) }));
      if (used) return used.value;
    }
  }
  return read(code, frames[0] as Frame, use);
}
