import type { LanguagePack } from '../language-pack.js';

export const javascript: LanguagePack = {
  id: 'javascript',
  extensions: /\.[cm]?jsx?$/,
  otherNames: ['node'],
  hasSanitizers: false,
};

export const typescript: LanguagePack = {
  ...javascript,
  id: 'typescript',
  extensions: /\.[cm]?tsx?$/,
  otherNames: [],
};
