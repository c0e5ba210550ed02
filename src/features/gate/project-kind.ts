import { languageOfPath } from '../../languages/index.js';
import type { Language } from '../../languages/language.js';
import { detectMainLanguage } from '../../languages/recipes.js';
import { recipeForRepository } from '../../languages/repository-recipes.js';
import type { TestPlan } from '../../languages/test-runner.js';
import type { FileChange, FileTree } from '../../lib/diff/changes.js';
import { fileIn } from '../../lib/diff/folder-tree.js';
import { ancestorsOf } from '../../lib/files.js';
import { SETTINGS_FILE, type Settings } from './settings.js';

export interface ProjectKind {
  language: Language;
  testPlan: TestPlan;
}

const NPM = ['package.json'];
const NATIVE = ['CMakeLists.txt', 'Makefile.am', 'Makefile', 'makefile'];
const MANIFESTS: Readonly<Record<Language, string[]>> = {
  javascript: NPM,
  typescript: NPM,
  python: ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'pytest.ini', 'tox.ini'],
  go: ['go.mod'],
  rust: ['Cargo.toml'],
  java: ['pom.xml'],
  c: NATIVE,
  cpp: NATIVE,
};

export const isNative = (language: Language): boolean => MANIFESTS[language] === NATIVE;
export const isSameKind = (a: Language, b: Language): boolean => MANIFESTS[a] === MANIFESTS[b];

/** The folder that we were started in, the nearest project above it, or else the one below it that holds the changes. */
export function projectPrefix(base: FileTree, start: string, changes: readonly FileChange[]): string {
  const isProject = (prefix: string): boolean =>
    [SETTINGS_FILE, ...Object.values(MANIFESTS).flat()].some((name) => fileIn(base, prefix + name));
  const prefixesOf = (path: string): string[] => ['', ...ancestorsOf(path).map((folder) => `${folder}/`)];
  const code = changes.map(({ path }) => path).filter((path) => path.startsWith(start) && languageOfPath(path));
  const below = prefixesOf(code[0] ?? '').filter((prefix) => code.every((path) => path.startsWith(prefix)));
  return prefixesOf(`${start}.`).findLast(isProject) ?? below.find(isProject) ?? start;
}

/** Undefined when neither the settings nor a known build system say how to run the tests. */
export function detectProjectKind(
  base: FileTree,
  changed: readonly string[],
  settings: Partial<Settings>,
): ProjectKind | undefined {
  const hasManifest = (language: Language): boolean => MANIFESTS[language].some((name) => fileIn(base, name));
  const buildable = (paths: readonly string[]): string[] =>
    paths.filter((path) => {
      const language = languageOfPath(path);
      // pytest needs no manifest.
      return language && (hasManifest(language) || language === 'python' || settings.test);
    });
  const ofBase = detectMainLanguage(buildable(base.paths()));
  const touchesIt = ofBase && buildable(changed).some((path) => isSameKind(languageOfPath(path) as Language, ofBase));
  const language =
    settings.language ?? (touchesIt ? ofBase : (detectMainLanguage(buildable(changed)) ?? ofBase)) ?? 'c';
  const known = recipeForRepository(language, base);
  const { test } = settings;
  const testPlan: TestPlan | undefined = test
    ? {
        holdsTests: () => true,
        ...known,
        name: SETTINGS_FILE,
        report: test.report,
        results: test.results,
        skipped: undefined,
        test: () => test.run,
      }
    : known;
  return (
    testPlan && {
      language,
      testPlan: { ...testPlan, setup: settings.setup ?? testPlan.setup, build: settings.build ?? testPlan.build },
    }
  );
}
