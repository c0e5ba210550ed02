import type { LanguagePack } from '../language-pack.js';
import { npm } from './npm/index.js';
import { JAVASCRIPT_SYNTAX, TYPESCRIPT_SYNTAX } from './syntax.js';

export const javascript: LanguagePack = {
  id: 'javascript',
  extensions: /\.[cm]?jsx?$/,
  otherNames: ['node'],
  syntax: JAVASCRIPT_SYNTAX,
  hasSanitizers: false,
  tools: [{ name: 'node', debianPackage: 'nodejs' }],
  packageManagers: [npm],
};

export const typescript: LanguagePack = {
  ...javascript,
  id: 'typescript',
  extensions: /\.[cm]?tsx?$/,
  otherNames: [],
  syntax: TYPESCRIPT_SYNTAX,
};
