import type { LanguagePack } from '../language-pack.js';

export const python: LanguagePack = {
  id: 'python',
  extensions: /\.py$/,
  otherNames: ['python3'],
  hasSanitizers: false,
};
