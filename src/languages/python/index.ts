import type { LanguagePack } from '../language-pack.js';
import { PYTHON_SYNTAX } from './syntax.js';

export const python: LanguagePack = {
  id: 'python',
  extensions: /\.py$/,
  otherNames: ['python3'],
  syntax: PYTHON_SYNTAX,
  hasSanitizers: false,
};
