import type { LanguagePack } from '../language-pack.js';
import { javaImports } from './imports.js';
import { isolateJava } from './isolation.js';
import { MVN } from './maven/client.js';
import { maven } from './maven/index.js';
import { JAVA_PINS, JAVAC } from './pins.js';
import { JAVA_SYNTAX } from './syntax.js';
import { gradleTest, mavenTest, plainJunit } from './test-runners.js';

export const java: LanguagePack = {
  id: 'java',
  extensions: /\.java$/,
  otherNames: [],
  syntax: JAVA_SYNTAX,
  imports: javaImports,
  cheats: async () => (await import('./cheats.js')).JAVA_CHEATS,
  mutations: async () => (await import('./mutations.js')).JAVA_MUTATIONS,
  challenges: async () => (await import('./challenges.js')).JAVA_CHALLENGES,
  transforms: async () => (await import('./transforms.js')).JAVA_TRANSFORMS,
  hasSanitizers: false,
  tools: [JAVAC, { ...MVN, isOptional: true }],
  pins: JAVA_PINS,
  packageManagers: [maven],
  isolate: isolateJava,
  testRunners: [mavenTest, gradleTest, plainJunit],
  buildProducts: {
    sources: /\.java$/,
    products: /([^/]+?)(?:\$[^/]*)?\.class$/,
    programs: /\bvoid\s+main\s*\(|\bjavax\.annotation\.processing\b/,
  },
  outputMarkers: ['maven-status', 'surefire-reports'],
};
