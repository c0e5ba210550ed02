import { languageOfPath, PACKS } from '../../languages/index.js';
import { LANGUAGES, type Language } from '../../languages/language.js';
import { detectMainLanguage, UNKNOWN_PROJECT } from '../../languages/main-language.js';
import type { ProjectLocation } from '../../languages/package-manager.js';
import type { TestPlan } from '../../languages/test-runner.js';
import { detectTestPlan, fromTheRoot } from '../../languages/test-runners.js';
import { inFolder } from '../../languages/test-steps.js';
import type { FileChange, FileTree } from '../../lib/diff/changes.js';
import { fileIn, subTree } from '../../lib/diff/folder-tree.js';
import { ancestorsOf } from '../../lib/files.js';
import { SETTINGS_FILE, type Settings } from './settings.js';

export interface ProjectKind {
  language: Language;
  testPlan: TestPlan;
}

/** Whether one project's tests reach the code of both languages. */
export function isSameKind(a: Language, b: Language): boolean {
  return PACKS[a].testRunners === PACKS[b].testRunners;
}

/** The folder that we were started in, the nearest project above it, or else the one below it that holds the changes. */
export function projectPrefix(base: FileTree, start: string, changes: readonly FileChange[]): string {
  const markers = [SETTINGS_FILE, ...LANGUAGES.flatMap(projectMarkers)];
  const isProject = (prefix: string): boolean => markers.some((name) => fileIn(base, prefix + name));
  const prefixesOf = (path: string): string[] => ['', ...ancestorsOf(path).map((folder) => `${folder}/`)];
  const code = changes.map(({ path }) => path).filter((path) => path.startsWith(start) && languageOfPath(path));
  const below = prefixesOf(code[0] ?? '').filter((prefix) => code.every((path) => path.startsWith(prefix)));
  return prefixesOf(`${start}.`).findLast(isProject) ?? below.find(isProject) ?? start;
}

/** Undefined when neither the settings nor a known runner say how to run the tests. `changed` start in the project. */
export function detectProjectKind(
  project: ProjectLocation,
  changed: readonly string[],
  settings: Partial<Settings>,
): ProjectKind | undefined {
  const own = subTree(project.tree, project.dir);
  const language = settings.language ?? detectLanguage(own, changed, settings) ?? UNKNOWN_PROJECT.language;
  const detected = detectTestPlan(language, { ...project, buildOptions: settings.build_options });
  const testPlan = withSettings(detected, settings, project.dir);
  return testPlan && { language, testPlan };
}

/** The base's main language, unless the branch changes only code of another that can be tested. */
function detectLanguage(base: FileTree, changed: readonly string[], settings: Partial<Settings>): Language | undefined {
  const testable = LANGUAGES.filter((language) => settings.test || hasProject(base, language));
  const inLanguages = (paths: readonly string[], languages: readonly Language[]): string[] =>
    paths.filter((path) => languages.includes(languageOfPath(path) as Language));

  const ofBase = detectMainLanguage(inLanguages(base.paths(), testable));
  const related = testable.filter((language) => ofBase && isSameKind(language, ofBase));
  if (inLanguages(changed, related).length > 0) return ofBase;
  return detectMainLanguage(inLanguages(changed, testable)) ?? ofBase;
}

function hasProject(base: FileTree, language: Language): boolean {
  if (PACKS[language].testRunners.some(({ needsNoManifest }) => needsNoManifest)) return true;
  return projectMarkers(language).some((name) => fileIn(base, name));
}

function projectMarkers(language: Language): string[] {
  const { packageManagers, testRunners } = PACKS[language];
  return [...packageManagers, ...testRunners].flatMap(({ manifests }) => manifests);
}

/** What the settings say holds for each fallback too. */
function withSettings(detected: TestPlan | undefined, settings: Partial<Settings>, dir: string): TestPlan | undefined {
  const plan = settings.test ? { ...detected, ...planOwnCommand(settings.test, detected, dir) } : detected;
  if (!plan) return undefined;
  const there = (command: string | undefined): string | undefined => command && inFolder(dir, command);
  return {
    ...plan,
    setup: there(settings.setup) ?? plan.setup,
    build: there(settings.build) ?? plan.build,
    fallback(problem) {
      const next = settings.build === undefined ? detected?.fallback?.(problem) : undefined;
      return next && withSettings(next, settings, dir);
    },
  };
}

function planOwnCommand(test: NonNullable<Settings['test']>, detected: TestPlan | undefined, dir: string): TestPlan {
  const own = { name: SETTINGS_FILE, report: test.report, results: test.results, test: () => test.run };
  const { results, test: command } = fromTheRoot({ ...own, holdsTests: () => true }, dir);
  return {
    ...own,
    results,
    test: command,
    holdsTests: detected?.holdsTests ?? (() => true),
    findUnrun: undefined,
    leftOut: undefined,
    omits: undefined,
    otherModes: undefined,
  };
}
