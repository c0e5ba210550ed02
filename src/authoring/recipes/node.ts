import { posix } from 'node:path';
import type { BaseTree } from '../../candidates/changes.js';
import { fileIn } from '../../candidates/folder-tree.js';
import { parseManifest, stringsIn } from '../../candidates/guard/package-json.js';
import { type Recipe, textIn, words } from './recipe.js';

const SCRIPT = /\.[cm]?[jt]sx?$/;
const JSON_RESULTS = { report: 'jest', results: '/tmp/results.json' } as const;

/** Each runner is called directly: `npm test` often chains linters and coverage tools, and hides the tests' names. */
const RUNNERS: Readonly<
  Record<string, Pick<Recipe, 'report' | 'results'> & { command: string; findsTests?: boolean }>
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

export function nodeRecipe(tree: BaseTree): Recipe {
  const manifest = parseManifest(fileIn(tree, 'package.json'));
  const [scripts, tools] = [stringsIn(manifest, 'scripts'), stringsIn(manifest, 'devDependencies')];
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
    !/(^|\/)(fixtures?|helpers?|support|node_modules)\//.test(path);
  const declaresTests = (text: string): boolean => /\b(test|it|describe|suite|tape|tap\.\w+)(\.\w+)?\s*\(/.test(text);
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
    test(files, within) {
      const chosen =
        files.length > 0 || findsTests
          ? files
          : within.paths().filter((path) => holdsTests(path) && declaresTests(textIn(within, path)));
      if (name === 'mocha' || findsTests) return [command, ...options, words(chosen)].join(' ').trim();
      // A process a file, so that a crash or a polluted prototype hides no other file's tests.
      if (chosen.length === 1) return `${command} ${words(chosen)}`;
      return `status=0; for file in ${words(chosen)}; do ${command} "$file" || status=1; done; exit $status`;
    },
  };
}
