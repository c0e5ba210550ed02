import type { FileTree } from '../lib/diff/changes.js';
import { countBy } from '../lib/groups.js';
import { nativeRecipe } from './c/test-runners.js';
import { goRecipe } from './go/test-runners.js';
import { languageOfPath } from './index.js';
import { javaRecipe } from './java/test-runners.js';
import { nodeRecipe } from './javascript/test-runners.js';
import type { Language } from './language.js';
import { pythonRecipe } from './python/test-runners.js';
import { cargoRecipe } from './rust/test-runners.js';
import type { TestPlan } from './test-runner.js';

const RECIPES: Readonly<Record<Language, (tree: FileTree) => TestPlan | undefined>> = {
  c: nativeRecipe,
  cpp: nativeRecipe,
  javascript: nodeRecipe,
  typescript: nodeRecipe,
  python: pythonRecipe,
  go: goRecipe,
  java: javaRecipe,
  rust: cargoRecipe,
};

export function recipeFor(language: Language, tree: FileTree): TestPlan | undefined {
  return RECIPES[language](tree);
}

/** The language of most of these files. */
export function detectMainLanguage(paths: readonly string[]): Language | undefined {
  const counts = countBy(
    paths.flatMap((path) => languageOfPath(path) ?? []),
    (language) => language,
  );
  // A header may belong to either.
  if (counts.has('cpp') && !paths.some((path) => path.endsWith('.c'))) counts.delete('c');
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}
