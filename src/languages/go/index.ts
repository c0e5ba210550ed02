import type { LanguagePack } from '../language-pack.js';
import { goImports } from './imports.js';
import { isolateGo } from './isolation.js';
import { goModules, goWorkspace } from './modules/index.js';
import { GO, GO_PIN } from './pins.js';
import { GO_SYNTAX } from './syntax.js';
import { goTest } from './test-runners.js';

export const go: LanguagePack = {
  id: 'go',
  extensions: /\.go$/,
  otherNames: ['golang'],
  syntax: GO_SYNTAX,
  imports: goImports,
  cheats: async () => (await import('./cheats.js')).GO_CHEATS,
  mutations: async () => (await import('./mutations.js')).GO_MUTATIONS,
  challenges: async () => (await import('./challenges.js')).GO_CHALLENGES,
  transforms: async () => (await import('./transforms.js')).GO_TRANSFORMS,
  hasSanitizers: true,
  tools: [GO],
  pins: [GO_PIN],
  packageManagers: [goWorkspace, goModules],
  isolate: isolateGo,
  testRunners: [goTest],
  precompile: async (command) => (await import('./precompile.js')).precompileGoTest(command),
};
