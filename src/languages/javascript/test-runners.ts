import type { MissingNamePatterns, TestRunner } from '../test-runner.js';
import { isPackageJson, restoreKeys } from './package-json.js';
import { PACKAGE_SCRIPTS } from './scripts/command-rules.js';
import { planNodeTests } from './test-plan.js';

const NODE_ERRORS: MissingNamePatterns = {
  certain: [/Cannot find (module|package)/, /does not provide an export named/, /error TS2\d{3}: /],
  notFound: [/Cannot find (module|package)|Failed to (resolve (import|entry)|load url)/, /does not provide an export/],
  modules: [/(?:Cannot find (?:module|package)|does not provide an export named) (?:\\?['"]|&quot;)*([^\s'"\\&]+)/],
  identifiers: [
    /\b(\w+)\)? is not (?:a function|a constructor|defined)/,
    /Named export '(\w+)' not found/,
    /error TS\d+: (?:Property|Cannot find name|.* has no exported member(?: named)?) '(\w+)'/,
  ],
  builtIns: [String, Array, Object].flatMap((type) => Object.getOwnPropertyNames(type.prototype)),
};

/** The script starts the frameworks below, so they detect no project themselves. */
const testScript: TestRunner = {
  manifests: ['package.json'],
  detect: planNodeTests,
  // Also those of the tools that a test script often calls.
  ...settingsInPackageJson('scripts', 'config', 'nyc', 'c8'),
  protects: { settings: ['**/{.npmrc,.nycrc*,.c8rc*,.pnp.*}', configFiles('{karma,nyc,playwright}')] },
  missingNamePatterns: NODE_ERRORS,
  commands: PACKAGE_SCRIPTS,
};

const nodeTest: TestRunner = {
  manifests: ['package.json'],
  protects: { settings: ['**/node_modules/**'] },
  missingNamePatterns: NODE_ERRORS,
  commands: { interpreters: /^(node(js)?|tsx|ts-node|bun|deno)$/, impliedExtensions: ['.js'] },
};

export const NODE_RUNNERS: TestRunner[] = [
  framework('vitest', { settings: [configFiles('vitest')] }),
  framework('jest', { tests: ['**/{__tests__,__mocks__,__snapshots__}/**'], settings: [configFiles('jest')] }, 'babel'),
  framework('mocha', { settings: ['**/{.mocharc*,mocha.opts}'] }),
  framework('ava', { settings: [configFiles('ava')] }),
  framework('tape', {}),
  framework('tap', { tests: ['**/tap-snapshots/**'], settings: ['**/.taprc'] }),
  testScript,
  nodeTest,
];

function framework(name: string, protects: TestRunner['protects'], ...otherKeys: string[]): TestRunner {
  return {
    manifests: ['package.json'],
    protects,
    ...settingsInPackageJson(name, ...otherKeys),
    missingNamePatterns: NODE_ERRORS,
    commands: { interpreters: new RegExp(`^${name}$`) },
  };
}

function settingsInPackageJson(...keys: string[]): Pick<TestRunner, 'holdsTestSettings' | 'restoreTestSettings'> {
  return {
    holdsTestSettings: isPackageJson,
    restoreTestSettings: ({ before, after }) => restoreKeys(before, after, keys),
  };
}

function configFiles(tool: string): string {
  return `**/${tool}.{config,conf,setup,workspace}.*`;
}
