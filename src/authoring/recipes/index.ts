import type { BaseTree } from '../../candidates/changes.js';
import { countBy } from '../../support/groups.js';
import { type Language, languageOfPath } from '../../support/languages.js';
import { goRecipe } from './go.js';
import { javaRecipe } from './java.js';
import { nativeRecipe } from './native.js';
import { nodeRecipe } from './node.js';
import { pythonRecipe } from './python.js';
import type { Recipe } from './recipe.js';
import { cargoRecipe } from './rust.js';

const RECIPES: Readonly<Record<Language, (tree: BaseTree) => Recipe | undefined>> = {
  c: nativeRecipe,
  cpp: nativeRecipe,
  javascript: nodeRecipe,
  typescript: nodeRecipe,
  python: pythonRecipe,
  go: goRecipe,
  java: javaRecipe,
  rust: cargoRecipe,
};

export function recipeFor(language: Language, tree: BaseTree): Recipe | undefined {
  return RECIPES[language](tree);
}

/** The language of most of these files. */
export function mainLanguageOf(paths: readonly string[]): Language | undefined {
  const counts = countBy(
    paths.flatMap((path) => languageOfPath(path) ?? []),
    (language) => language,
  );
  // A header may belong to either.
  if (counts.has('cpp') && !paths.some((path) => path.endsWith('.c'))) counts.delete('c');
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0];
}
