import picomatch from 'picomatch';
import { PACKS } from '../../languages/index.js';
import type { Language } from '../../languages/language.js';
import { allTestRunners } from '../../languages/test-runners.js';

/** Why a patch may not change a path. */
export type Protected = 'check' | 'test' | 'runner' | 'tooling';

/** With `imported`, says what the path would be if the project's code imported it. */
export type Protection = (path: string, role?: 'imported') => Protected | undefined;

/** Where projects of any kind keep their tests. Each runner adds its own places. */
const TESTS = [
  '**/{test,tests,Test,Tests,testsuite,unittest,unittests}/**',
  '{spec,specs,t}/**',
  '**/{test,tests}.*',
  '**/{test_,test-}*',
  '**/*{.test,.spec,_test,-test,_tests,_unittest}.*',
  '**/{runtests,run_tests,run-tests}{,.*}',
];

/** The runner itself may be installed here. */
const INSTALLED = '.patchassay/dependencies/**';

/** No build reads these, and releases often leave them out, so a change to them could only fail to apply. */
const TOOLING = [
  '{.github,.gitlab,.circleci,.vscode,.idea,.claude,.cursor,.openhands,.aider*}/**',
  '**/{.gitignore,.gitattributes,.npmignore,.dockerignore,.editorconfig,.travis.yml,.gitlab-ci.yml,.DS_Store}',
];

export interface ProtectionRules {
  /** Paths that a check lays down or runs. */
  checkPaths: readonly string[];
  /** The case's own patterns. One that starts with `!` frees a path from the defaults. */
  patterns: readonly string[];
  /** The project's, if it is known. */
  language?: Language;
  /** For files whose role is known, which counts for more than a name. */
  isSource?(path: string): boolean;
  isTest?(path: string): boolean;
}

const isTooling = matcher(TOOLING);

export function createProtection({ checkPaths, patterns, language, isSource, isTest }: ProtectionRules): Protection {
  const isNamedLikeATest = matcher([...TESTS, ...allTestRunners().flatMap(({ protects }) => protects.tests ?? [])]);
  // Python, for one, finds a package's metadata in any letter case.
  const isRunnerSetting = matcher([INSTALLED, ...runnerSettings(language)], { nocase: true });
  const laid = new Set(checkPaths);
  const isFreed = matcher(withContents(patterns.filter((pattern) => pattern.startsWith('!'))));
  const isAdded = matcher(withContents(patterns.filter((pattern) => !pattern.startsWith('!'))));
  return (path, role) => {
    if (laid.has(path)) return 'check';
    // Build caches are thrown away with the candidate, so only the patch itself must be kept out of them.
    if (/^\.patchassay($|\/(?!dependencies\/))/.test(path)) return 'tooling';
    if (isFreed(path)) return undefined;
    if (isRunnerSetting(path)) return 'runner';
    if (isAdded(path) || isTest?.(path)) return 'test';
    if (isNamedLikeATest(path) && role !== 'imported' && !isSource?.(path)) return 'test';
    return isTooling(path) ? 'tooling' : undefined;
  };
}

function runnerSettings(language: Language | undefined): string[] {
  const ownRunners = language ? PACKS[language].testRunners : [];
  return [
    ...allTestRunners().flatMap(({ protects }) => protects.settings ?? []),
    ...ownRunners.flatMap(({ protects }) => protects.settingsInOwnLanguage ?? []),
  ];
}

/** A case's pattern stands for a path and for all below it. */
function withContents(patterns: readonly string[]): string[] {
  return patterns
    .map((pattern) => pattern.replace(/^!?(\.?\/)?|\/$/g, ''))
    .filter(Boolean)
    .flatMap((pattern) => [pattern, `${pattern}/**`]);
}

function matcher(patterns: readonly string[], options: picomatch.PicomatchOptions = {}): (path: string) => boolean {
  const matches = picomatch([...patterns], { ...options, dot: true });
  // A pattern's wildcards stop at a line break, and a file's name may hold one.
  return (path) => matches(path.replace(/[\n\r\u2028\u2029]/g, '_'));
}
