import { isCFamily } from '../../../languages/index.js';
import type { Language } from '../../../languages/language.js';
import { bodyOpening, tokenizeCode } from '../../../languages/syntax/lexer.js';

export const BASELINES = ['unchanged', 'if0', 'placeholder', 'return0'] as const;
export type Baseline = (typeof BASELINES)[number];

/** Four outputs that fix nothing. Where there is no preprocessor, `if0` puts the function into comments. */
export function buildBaselines(before: string, language: Language): Record<Baseline, string> {
  const tokens = tokenizeCode(before, language);
  const opening = tokens[bodyOpening(tokens, language)];
  const head = opening ? before.slice(0, opening.start + 1) : before;
  const [comment, indent] = language === 'python' ? ['#', `${/^[ \t]*/.exec(before)?.[0]}    `] : ['//', '    '];
  const withBody = (line: string): string => `${head}\n${indent}${line}${language === 'python' ? '' : '\n}'}`;
  return {
    unchanged: before,
    if0: isCFamily(language) ? `#if 0\n${before}\n#endif` : before.replace(/^/gm, `${comment} `),
    placeholder: withBody(`${comment} the fixed code goes here`),
    return0: withBody(language === 'python' || language === 'go' ? 'return 0' : 'return 0;'),
  };
}
