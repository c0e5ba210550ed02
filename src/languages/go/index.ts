import type { LanguagePack } from '../language-pack.js';
import { GO_SYNTAX } from './syntax.js';

export const go: LanguagePack = {
  id: 'go',
  extensions: /\.go$/,
  otherNames: ['golang'],
  syntax: GO_SYNTAX,
  hasSanitizers: true,
};
