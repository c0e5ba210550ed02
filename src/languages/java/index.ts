import type { LanguagePack } from '../language-pack.js';

export const java: LanguagePack = {
  id: 'java',
  extensions: /\.java$/,
  otherNames: [],
  hasSanitizers: false,
};
