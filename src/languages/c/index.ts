import type { LanguagePack } from '../language-pack.js';
import { C_SYNTAX, CPP_SYNTAX } from './syntax.js';

export const c: LanguagePack = {
  id: 'c',
  extensions: /\.[ch]$/,
  otherNames: ['c/c++'],
  syntax: C_SYNTAX,
  hasSanitizers: true,
};

export const cpp: LanguagePack = {
  ...c,
  id: 'cpp',
  extensions: /\.(cc|cpp|cxx|c\+\+|hh|hpp|hxx)$/,
  otherNames: [],
  baseLanguage: 'c',
  syntax: CPP_SYNTAX,
};
