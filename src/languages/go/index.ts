import type { LanguagePack } from '../language-pack.js';

export const go: LanguagePack = {
  id: 'go',
  extensions: /\.go$/,
  otherNames: ['golang'],
  hasSanitizers: true,
};
