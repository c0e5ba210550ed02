import { posix } from 'node:path';
import type { FileTree } from '../../lib/diff/changes.js';
import { fileIn } from '../../lib/diff/folder-tree.js';
import { without } from '../../lib/groups.js';
import { type TestPlan, textIn, words } from '../test-runner.js';
import { parseManifest, stringsIn } from './package-json.js';

const SCRIPT = /\.[cm]?[jt]sx?$/;
const NAMED_A_TEST = /[.-](test|spec)\.[^/]*$/;
const JSON_RESULTS = { report: 'jest', results: '/tmp/results.json' } as const;

/** Each runner is called directly: `npm test` often chains linters and coverage tools, and hides the tests' names. */
const RUNNERS: Readonly<
  Record<string, Pick<TestPlan, 'report' | 'results'> & { command: string; findsTests?: boolean }>
> = {
  vitest: {
    ...JSON_RESULTS,
    command: 'node_modules/.bin/vitest run --reporter=json --outputFile=/tmp/results.json',
    findsTests: true,
  },
  jest: {
    ...JSON_RESULTS,
    command: 'node_modules/.bin/jest --coverage=false --json --outputFile=/tmp/results.json',
    findsTests: true,
  },
  mocha: { report: 'tap', command: 'node node_modules/mocha/bin/_mocha -R tap' },
  ava: { report: 'tap', command: 'node_modules/.bin/ava --tap --serial', findsTests: true },
  tape: { report: 'tap', command: 'node' },
  tap: { report: 'tap', command: 'node' },
};

export function nodeRecipe(tree: FileTree): TestPlan {
  const manifest = parseManifest(fileIn(tree, 'package.json'));
  const scripts = stringsIn(manifest, 'scripts');
  const tools = stringsIn(manifest, 'devDependencies');
  const script = [...scripts].flatMap(([name, command]) => (/^test/.test(name) ? command : [])).join(' ');
  const names = Object.keys(RUNNERS);
  const name =
    names.find((runner) => new RegExp(`\\b_?${runner}\\b`).test(script)) ?? names.find((runner) => tools.has(runner));
  const { command, findsTests, ...report } = RUNNERS[name ?? ''] ?? {
    report: 'tap',
    command: 'node --test-reporter=tap',
  };
  const holdsTests = (path: string): boolean =>
    SCRIPT.test(path) &&
    /(^|\/)(tests?|specs?|__tests__)(\/|\.)|[.-](test|spec)\.|^assay\//.test(path) &&
    !/(^|\/)(fixtures?|node_modules)\//.test(path) &&
    (NAMED_A_TEST.test(path) || !/(^|\/)(helpers?|support)\//.test(path));
  const declaresTests = (path: string, within: FileTree): boolean =>
    /\b(test|it|describe|suite|tape|tap\.\w+)(\.\w+)?\s*\(/.test(textIn(within, path));
  const started = new Set(script.match(/(?<=\bnode (\.\/)?)\w[\w./-]*/g));
  // A load-test.js elsewhere is a tool, unless the project lets Node look for its tests everywhere.
  const looksEverywhere = /--test(?! +[^-&|; ])(?!\S)/.test(script);
  const isTool = (path: string): boolean =>
    !looksEverywhere && !/\.(test|spec)\.|(^|\/)(tests?|specs?|__tests__)\//.test(path);
  const isSurelyATest = (path: string): boolean => (NAMED_A_TEST.test(path) && !isTool(path)) || started.has(path);
  // The other files among the tests are mostly helpers, and some of those never end.
  const runs = (path: string, within: FileTree): boolean =>
    holdsTests(path) && (isSurelyATest(path) || declaresTests(path, within));
  const imported = (path: string): string[] =>
    [...textIn(tree, path).matchAll(/(?:require\(|from |import )['"]((?:@[\w.-]+\/)?[\w.-]+)/g)].map(
      ([, found = '']) => found,
    );
  const options = name === 'mocha' ? (script.match(/(?<= )(-u|--ui|-r|--require)[ =][\w./@-]+/g) ?? []) : [];
  const used = [
    ...tree.paths().filter(holdsTests).flatMap(imported),
    ...options.map((option) => option.replace(/^\S+[ =]/, '')),
    name ?? '',
  ];
  const entry = typeof manifest?.main === 'string' ? manifest.main : 'index.js';
  const loads = ['', '.js', '/index.js'].some((suffix) => fileIn(tree, posix.normalize(entry + suffix)));
  return {
    name: name ?? 'node --test',
    ...report,
    build: loads ? `node -e "import(require.resolve('./'))"` : scripts.has('build') ? 'npm run build' : undefined,
    packages: [...new Set(used)].filter((tool) => tools.has(tool)),
    holdsTests,
    skipped: (within) => (findsTests ? [] : within.paths().filter((path) => holdsTests(path) && !runs(path, within))),
    test(files, within) {
      const chosen = files.length > 0 || findsTests ? files : within.paths().filter((path) => runs(path, within));
      if (name === 'mocha' || findsTests) return [command, ...options, words(chosen)].join(' ').trim();
      const plain = chosen.filter((path) => isSurelyATest(path) && !declaresTests(path, within));
      return eachAlone(command, without(chosen, plain), plain);
    },
  };
}

/** A process a file, so that a crash or a polluted prototype hides no other file's tests. */
function eachAlone(command: string, declaring: readonly string[], plain: readonly string[]): string {
  if (declaring.length === 1 && plain.length === 0) return `${command} ${words(declaring)}`;
  // A script that reports nothing becomes one test. Its status alone would be lost behind a test that is known to fail.
  const asOneTest = [
    `for file in ${words(plain)}; do`,
    `result=ok; ${command} "$file" >/tmp/output 2>&1 || { result='not ok'; status=1; };`,
    `if grep -q '^TAP version' /tmp/output; then cat /tmp/output; else`,
    `printf 'TAP version 13\\n%s 1 - %s\\n' "$result" "$file"; sed 's/^/# /' /tmp/output; printf '\\n1..1\\n'; fi; done`,
  ].join(' ');
  const loop = `for file in ${words(declaring)}; do ${command} "$file" || status=1; done`;
  return ['status=0', loop, ...(plain.length > 0 ? [asOneTest] : []), 'exit $status'].join('; ');
}
