import type { LanguagePack } from '../language-pack.js';
import { JAVA_SYNTAX } from './syntax.js';

export const java: LanguagePack = {
  id: 'java',
  extensions: /\.java$/,
  otherNames: [],
  syntax: JAVA_SYNTAX,
  hasSanitizers: false,
};
