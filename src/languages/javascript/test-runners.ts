import { without } from '../../lib/groups.js';
import { type MissingNamePatterns, type TestPlan, type TestRunner, textIn, words } from '../test-runner.js';
import { commonPlan, type NodeProject, PACKAGE_SCRIPTS, readNodeProject } from './node-project.js';
import { isPackageJson, restoreKeys } from './package-json.js';
import { commandForEach, holdsTests, testFilesFor } from './test-files.js';

const FRAMEWORKS = ['vitest', 'jest', 'mocha', 'ava', 'tape', 'tap'] as const;
type Framework = (typeof FRAMEWORKS)[number];
type Invocation = Pick<TestPlan, 'report' | 'results' | 'skipped' | 'test'> & { preloads?: string[] };

const JSON_RESULTS = { report: 'jest', results: '/tmp/results.json' } as const;

const NODE_ERRORS: MissingNamePatterns = {
  certain: [/Cannot find (module|package)/, /does not provide an export named/, /error TS2\d{3}: /],
  notFound: [/Cannot find (module|package)/, /does not provide an export/],
  modules: [/(?:Cannot find (?:module|package)|does not provide an export named) (?:\\?['"]|&quot;)*([^\s'"\\&]+)/],
  identifiers: [
    /\b(\w+)\)? is not (?:a function|a constructor|defined)/,
    /Named export '(\w+)' not found/,
    /error TS\d+: (?:Property|Cannot find name|.* has no exported member(?: named)?) '(\w+)'/,
  ],
  builtIns: [String, Array, Object].flatMap((type) => Object.getOwnPropertyNames(type.prototype)),
};

export const vitest: TestRunner = {
  ...framework('vitest', () => ({
    ...JSON_RESULTS,
    test: findingItsTests('node_modules/.bin/vitest run --reporter=json --outputFile=/tmp/results.json'),
  })),
  ...settingsInPackageJson('vitest'),
  protects: { settings: [configFiles('vitest')] },
};

export const jest: TestRunner = {
  ...framework('jest', () => ({
    ...JSON_RESULTS,
    test: findingItsTests('node_modules/.bin/jest --coverage=false --json --outputFile=/tmp/results.json'),
  })),
  ...settingsInPackageJson('jest', 'babel'),
  protects: { tests: ['**/{__tests__,__mocks__,__snapshots__}/**'], settings: [configFiles('jest')] },
};

export const mocha: TestRunner = {
  ...framework('mocha', ({ testScript }) => {
    const options = testScript.match(/(?<= )(-u|--ui|-r|--require)[ =][\w./@-]+/g) ?? [];
    const command = ['node node_modules/mocha/bin/_mocha -R tap', ...options].join(' ');
    const { choose, skipped } = testFilesFor(testScript);
    return {
      report: 'tap',
      preloads: options.map((option) => option.replace(/^\S+[ =]/, '')),
      skipped,
      test: (files, tree) => `${command} ${words(choose(files, tree))}`.trim(),
    };
  }),
  ...settingsInPackageJson('mocha'),
  protects: { settings: ['**/{.mocharc*,mocha.opts}'] },
};

export const ava: TestRunner = {
  ...framework('ava', () => ({ report: 'tap', test: findingItsTests('node_modules/.bin/ava --tap --serial') })),
  ...settingsInPackageJson('ava'),
  protects: { settings: [configFiles('ava')] },
};

export const tape: TestRunner = { ...framework('tape', (project) => fileByFile('node', project)), protects: {} };

export const tap: TestRunner = {
  ...framework('tap', (project) => fileByFile('node', project)),
  ...settingsInPackageJson('tap'),
  protects: { settings: ['**/.taprc'] },
};

/** For plain scripts, or a runner that we do not know. Only the exit status speaks. */
export const npmTest: TestRunner = {
  manifests: ['package.json'],
  detect(toTest) {
    const project = readNodeProject(toTest);
    const script = project.scripts.get('test');
    const tests = project.tree.paths().filter(holdsTests);
    if (toTest.isDraft || !script || tests.length === 0) return undefined;
    if (tests.some((path) => textIn(project.tree, path).includes('node:test'))) return undefined;
    const test = (files: readonly string[]): string => {
      if (files.length === 0 || !script.startsWith('node ')) return 'npm test --silent';
      return files.map((file) => `node ${words([file])}`).join(' && ');
    };
    return { ...commonPlan(project, []), name: 'npm test', report: 'exit', packages: undefined, test };
  },
  // Also those of the tools that a test script often calls.
  ...settingsInPackageJson('scripts', 'config', 'nyc', 'c8'),
  protects: { settings: ['**/{.npmrc,.nycrc*,.c8rc*,.pnp.*}', configFiles('{karma,nyc,playwright}')] },
  missingNamePatterns: NODE_ERRORS,
  commands: PACKAGE_SCRIPTS,
};

export const nodeTest: TestRunner = {
  manifests: ['package.json'],
  detect(toTest) {
    const project = readNodeProject(toTest);
    return { name: 'node --test', ...commonPlan(project, []), ...fileByFile('node --test-reporter=tap', project) };
  },
  protects: { settings: ['**/node_modules/**'] },
  missingNamePatterns: NODE_ERRORS,
  commands: { interpreters: /^(node(js)?|tsx|ts-node|bun|deno)$/, impliedExtensions: ['.js'] },
};

/** Each is called directly: `npm test` often chains linters and coverage tools, and hides the tests' names. */
function framework(name: Framework, invoke: (project: NodeProject) => Invocation): Omit<TestRunner, 'protects'> {
  return {
    manifests: ['package.json'],
    detect(toTest) {
      const project = readNodeProject(toTest);
      if (!usesFramework(project, name)) return undefined;
      const { preloads = [], ...invocation } = invoke(project);
      return { name, ...commonPlan(project, [...preloads, name]), ...invocation };
    },
    missingNamePatterns: NODE_ERRORS,
    commands: { interpreters: new RegExp(`^${name}$`) },
  };
}

/** One that is only installed counts when the test scripts call none. */
function usesFramework({ testScript, devDependencies }: NodeProject, name: Framework): boolean {
  const called = FRAMEWORKS.filter((other) => new RegExp(`\\b_?${other}\\b`).test(testScript));
  return called.length > 0 ? called.includes(name) : devDependencies.has(name);
}

function findingItsTests(command: string): TestPlan['test'] {
  return (files) => `${command} ${words(files)}`.trim();
}

function fileByFile(command: string, { testScript }: NodeProject): Invocation {
  const { choose, skipped, isPlainScript } = testFilesFor(testScript);
  return {
    report: 'tap',
    skipped,
    test(files, tree) {
      const chosen = choose(files, tree);
      const plain = chosen.filter((path) => isPlainScript(path, tree));
      return commandForEach(command, without(chosen, plain), plain);
    },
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
