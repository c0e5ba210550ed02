import type { FileTree } from '../lib/diff/changes.js';
import { fileIn } from '../lib/diff/folder-tree.js';
import { parseManifest, stringsIn } from './javascript/package-json.js';
import type { Language } from './language.js';
import { recipeFor } from './recipes.js';
import { type TestPlan, textIn, words } from './test-runner.js';

/** For a repository as it is. Unlike a case's draft, this recipe runs with nobody to correct it first. */
export function recipeForRepository(language: Language, tree: FileTree): TestPlan | undefined {
  const testPlan = language === 'java' && !fileIn(tree, 'pom.xml') ? undefined : recipeFor(language, tree);
  if (testPlan && (language === 'c' || language === 'cpp')) return withoutLeakChecks(testPlan);
  return testPlan?.name === 'node --test' ? orNpmTest(testPlan, tree) : testPlan;
}

/** Most projects' tests leak somewhere, and would all fail. */
function withoutLeakChecks(testPlan: TestPlan): TestPlan {
  return {
    ...testPlan,
    test: (files, tree) => `export ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0; ${testPlan.test(files, tree)}`,
  };
}

/** For plain scripts, or a runner that we do not know, only the exit status speaks. */
function orNpmTest(testPlan: TestPlan, tree: FileTree): TestPlan {
  const tests = tree.paths().filter(testPlan.holdsTests);
  const script = stringsIn(parseManifest(fileIn(tree, 'package.json')), 'scripts').get('test');
  if (tests.length === 0 || !script || tests.some((path) => textIn(tree, path).includes('node:test'))) return testPlan;
  const ownTest = (files: readonly string[]): string =>
    files.length > 0 && /^node /.test(script)
      ? files.map((file) => `node ${words([file])}`).join(' && ')
      : 'npm test --silent';
  return { ...testPlan, name: 'npm test', report: 'exit', packages: undefined, skipped: undefined, test: ownTest };
}
