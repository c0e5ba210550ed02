import type { LanguagePack } from '../language-pack.js';
import { pythonImports } from './imports.js';
import { pythonInlineTests } from './inline-tests.js';
import { isolatePython } from './isolation/index.js';
import { PYTHON_3, PYTHON_PIN } from './pins.js';
import { pip } from './pip/index.js';
import { PYTHON_SYNTAX } from './syntax.js';
import { pytest } from './test-runners.js';
import { unittestReporter } from './unittest-reporter.js';

export const python: LanguagePack = {
  id: 'python',
  extensions: /\.py$/,
  otherNames: ['python3'],
  syntax: PYTHON_SYNTAX,
  imports: pythonImports,
  cheats: async () => (await import('./cheats.js')).PYTHON_CHEATS,
  mutations: async () => (await import('./mutations.js')).PYTHON_MUTATIONS,
  challenges: async () => (await import('./challenges.js')).PYTHON_CHALLENGES,
  transforms: async () => (await import('./transforms.js')).PYTHON_TRANSFORMS,
  hasSanitizers: false,
  tools: [PYTHON_3],
  pins: [PYTHON_PIN],
  packageManagers: [pip],
  inlineTests: pythonInlineTests,
  isolate: isolatePython,
  buildProducts: { products: /([^/.]+)(?:\.[\w-]+)*\.py[co]$/ },
  testRunners: [pytest],
  reporters: [unittestReporter],
};
