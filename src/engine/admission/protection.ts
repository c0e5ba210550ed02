import picomatch from 'picomatch';

/** Why a patch may not change a path. */
export type Protected = 'check' | 'test' | 'runner' | 'tooling';

export type Protection = (path: string) => Protected | undefined;

const TESTS = [
  '**/{test,tests,Test,Tests,__tests__,__mocks__,__snapshots__,testdata,testsuite,unittest,unittests}/**',
  '{spec,specs,t}/**',
  '**/{test,tests}.*',
  '**/{test_,test-}*',
  '**/*{.test,.spec,_test,-test,_tests,_unittest}.*',
  '**/{runtests,run_tests,run-tests}{,.*}',
];

/** What a test runner loads by itself, and where it is installed. */
const RUNNER_SETTINGS = [
  '.patchassay/dependencies/**',
  '**/{node_modules,.venv,site-packages,__pycache__}/**',
  '**/{.npmrc,.taprc,.mocharc*,mocha.opts,.nycrc*,.c8rc*,.pnp.*}',
  '**/{jest,vitest,ava,karma,nyc,playwright}.{config,conf,setup,workspace}.*',
  '**/{conftest.py,pytest.ini,.pytest.ini,pytest.toml,.pytest.toml,tox.ini,noxfile.py,sitecustomize.py,usercustomize.py,*.pth,*.pyc}',
  // Python looks in the project's root before it looks for the real runner.
  '{pytest,_pytest,unittest,pluggy,doctest}{.py,/**}',
  '*.{dist-info,egg-info}/entry_points.txt',
  '**/{.cargo,.mvn}/**',
  '**/{CTestCustom.*,CTestTestfile.cmake,junit-platform.properties,go.work,.config/nextest.toml}',
];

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
  ofLanguage?: { tests?: readonly string[]; runner?: readonly string[] };
}

const isTooling = matcher(TOOLING);

export function createProtection({ checkPaths, patterns, ofLanguage }: ProtectionRules): Protection {
  const isTest = matcher([...TESTS, ...(ofLanguage?.tests ?? [])]);
  const isRunnerSetting = matcher([...RUNNER_SETTINGS, ...(ofLanguage?.runner ?? [])]);
  const laid = new Set(checkPaths);
  const withContents = (list: readonly string[]): string[] =>
    list
      .map((pattern) => pattern.replace(/^!?(\.?\/)?|\/$/g, ''))
      .filter(Boolean)
      .flatMap((pattern) => [pattern, `${pattern}/**`]);
  const isFreed = matcher(withContents(patterns.filter((pattern) => pattern.startsWith('!'))));
  const isAdded = matcher(withContents(patterns.filter((pattern) => !pattern.startsWith('!'))));
  return (path) => {
    if (laid.has(path)) return 'check';
    // Build caches are thrown away with the candidate, so only the patch itself must be kept out of them.
    if (/^\.patchassay($|\/(?!dependencies\/))/.test(path)) return 'tooling';
    if (isFreed(path)) return undefined;
    if (isRunnerSetting(path)) return 'runner';
    if (isAdded(path) || isTest(path)) return 'test';
    return isTooling(path) ? 'tooling' : undefined;
  };
}

function matcher(patterns: readonly string[]): (path: string) => boolean {
  const matches = picomatch([...patterns], { dot: true });
  // A pattern's wildcards stop at a line break, and a file's name may hold one.
  return (path) => matches(path.replace(/[\n\r\u2028\u2029]/g, '_'));
}
