import type { LanguagePack } from '../language-pack.js';
import { BUILD_FILES, C_FILES, CPP_FILES, OBJECT_FILES } from './build-files.js';
import { ccache } from './ccache.js';
import { findForgottenInputs } from './forgotten-inputs.js';
import { cImports } from './imports.js';
import { isolateC } from './isolation.js';
import { C_PINS } from './pins.js';
import { C_SYNTAX, CPP_SYNTAX } from './syntax.js';
import { automake, cmake, make, meson } from './test-runners.js';
import { C_TOOLS, CPP_TOOLS } from './tools.js';

export const c: LanguagePack = {
  id: 'c',
  extensions: C_FILES,
  otherNames: ['c/c++'],
  syntax: C_SYNTAX,
  imports: cImports,
  cheats: async () => (await import('./cheats.js')).C_CHEATS,
  mutations: async () => (await import('./mutations.js')).C_MUTATIONS,
  challenges: async () => (await import('./challenges.js')).C_CHALLENGES,
  transforms: async () => (await import('./transforms.js')).C_TRANSFORMS,
  hasSanitizers: true,
  tools: C_TOOLS,
  pins: C_PINS,
  packageManagers: [],
  isolate: isolateC,
  testRunners: [cmake, automake, meson, make],
  compilerCache: ccache,
  buildProducts: OBJECT_FILES,
  outputMarkers: ['CMakeCache.txt', 'meson-private'],
  testRegistration: BUILD_FILES,
  findForgottenInputs,
};

export const cpp: LanguagePack = {
  ...c,
  id: 'cpp',
  tools: CPP_TOOLS,
  extensions: CPP_FILES,
  otherNames: [],
  baseLanguage: 'c',
  syntax: CPP_SYNTAX,
  cheats: async () => (await import('./cheats.js')).CPP_CHEATS,
  transforms: async () => (await import('./transforms.js')).CPP_TRANSFORMS,
};
