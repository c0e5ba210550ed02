import type { LanguagePack } from '../language-pack.js';
import { javascriptImports } from './imports.js';
import { inlineTestsIn } from './inline-tests.js';
import { isolateJavascript } from './isolation.js';
import { npm } from './npm/index.js';
import { outputReporter } from './output-reporter.js';
import { NODE, NODE_PIN } from './pins.js';
import { JAVASCRIPT_SYNTAX, TYPESCRIPT_SYNTAX } from './syntax.js';
import { NODE_RUNNERS } from './test-runners.js';

export const javascript: LanguagePack = {
  id: 'javascript',
  extensions: /\.[cm]?jsx?$/,
  otherNames: ['node'],
  syntax: JAVASCRIPT_SYNTAX,
  imports: javascriptImports,
  cheats: async () => (await import('./cheats.js')).JAVASCRIPT_CHEATS,
  mutations: async () => (await import('./mutations.js')).JAVASCRIPT_MUTATIONS,
  challenges: async () => (await import('./challenges.js')).JAVASCRIPT_CHALLENGES,
  transforms: async () => (await import('./transforms.js')).JAVASCRIPT_TRANSFORMS,
  hasSanitizers: false,
  tools: [NODE],
  pins: [NODE_PIN],
  packageManagers: [npm],
  inlineTests: inlineTestsIn('javascript'),
  isolate: isolateJavascript,
  testRunners: NODE_RUNNERS,
  reporters: [outputReporter],
};

export const typescript: LanguagePack = {
  ...javascript,
  id: 'typescript',
  extensions: /\.[cm]?tsx?$/,
  otherNames: [],
  syntax: TYPESCRIPT_SYNTAX,
  inlineTests: inlineTestsIn('typescript'),
};
