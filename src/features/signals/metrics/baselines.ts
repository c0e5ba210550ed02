import { PACKS } from '../../../languages/index.js';
import type { Language } from '../../../languages/language.js';
import { bodyOpening, tokenizeCode } from '../../../languages/syntax/lexer.js';

export const BASELINES = ['unchanged', 'if0', 'placeholder', 'return0'] as const;
export type Baseline = (typeof BASELINES)[number];

/** Four outputs that fix nothing. Where there is no preprocessor, `if0` puts the function into comments. */
export function buildBaselines(before: string, language: Language): Record<Baseline, string> {
  const { blocks, lineComment, hasPreprocessor, semicolons } = PACKS[language].syntax;
  const tokens = tokenizeCode(before, language);
  const opening = tokens[bodyOpening(tokens, language)];
  const head = opening ? before.slice(0, opening.start + 1) : before;
  const withBody = (line: string): string => {
    if (blocks === 'braces') return `${head}\n    ${line}\n}`;
    const indentation = /^[ \t]*/.exec(before)?.[0];
    return `${head}\n${indentation}    ${line}`;
  };
  return {
    unchanged: before,
    if0: hasPreprocessor ? `#if 0\n${before}\n#endif` : before.replace(/^/gm, `${lineComment} `),
    placeholder: withBody(`${lineComment} the fixed code goes here`),
    return0: withBody(semicolons === 'omitted' ? 'return 0' : 'return 0;'),
  };
}
