import { CC } from '../c/tools.js';
import type { LanguagePack } from '../language-pack.js';
import { findForgetfulScripts } from './build-scripts.js';
import { cargo } from './cargo/index.js';
import { rustImports } from './imports.js';
import { rustInlineTests } from './inline-tests.js';
import { RUST_PIN, RUSTC } from './pins.js';
import { RUST_SYNTAX } from './syntax.js';
import { cargoTest } from './test-runners.js';

export const rust: LanguagePack = {
  id: 'rust',
  extensions: /\.rs$/,
  otherNames: [],
  syntax: RUST_SYNTAX,
  imports: rustImports,
  cheats: async () => (await import('./cheats.js')).RUST_CHEATS,
  mutations: async () => (await import('./mutations.js')).RUST_MUTATIONS,
  challenges: async () => (await import('./challenges.js')).RUST_CHALLENGES,
  transforms: async () => (await import('./transforms.js')).RUST_TRANSFORMS,
  hasSanitizers: true,
  tools: [RUSTC, { ...CC, isOptional: true }],
  pins: [RUST_PIN],
  packageManagers: [cargo],
  inlineTests: rustInlineTests,
  testRunners: [cargoTest],
  outputMarkers: ['CACHEDIR.TAG', '.rustc_info.json'],
  findForgottenInputs: findForgetfulScripts,
};
