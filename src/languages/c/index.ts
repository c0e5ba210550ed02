import type { LanguagePack } from '../language-pack.js';

export const c: LanguagePack = {
  id: 'c',
  extensions: /\.[ch]$/,
  otherNames: ['c/c++'],
  hasSanitizers: true,
};

export const cpp: LanguagePack = {
  ...c,
  id: 'cpp',
  extensions: /\.(cc|cpp|cxx|c\+\+|hh|hpp|hxx)$/,
  otherNames: [],
};
