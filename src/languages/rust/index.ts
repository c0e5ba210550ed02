import type { LanguagePack } from '../language-pack.js';
import { splitInlineTests, withInlineTestsOf } from './inline-tests.js';

export const rust: LanguagePack = {
  id: 'rust',
  extensions: /\.rs$/,
  otherNames: [],
  hasSanitizers: true,
  inlineTests: { split: splitInlineTests, combine: withInlineTestsOf },
};
