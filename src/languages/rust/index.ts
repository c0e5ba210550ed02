import type { LanguagePack } from '../language-pack.js';
import { splitInlineTests, withInlineTestsOf } from './inline-tests.js';
import { RUST_SYNTAX } from './syntax.js';

export const rust: LanguagePack = {
  id: 'rust',
  extensions: /\.rs$/,
  otherNames: [],
  syntax: RUST_SYNTAX,
  hasSanitizers: true,
  inlineTests: { split: splitInlineTests, combine: withInlineTestsOf },
};
