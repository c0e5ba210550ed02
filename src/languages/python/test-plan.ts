import { posix } from 'node:path';
import type { FileTree } from '../../lib/diff/changes.js';
import { subTree } from '../../lib/diff/folder-tree.js';
import { type ShellWord, splitSequence, textOf } from '../../lib/shell-sequence.js';
import { PROJECT } from '../../platform/sandbox/environment.js';
import { isSideProject } from '../additions.js';
import { BUILD_CACHE } from '../package-manager.js';
import { joinWords, notNamedIn, type ProjectToTest, type TestPlan, textIn, words } from '../test-runner.js';
import { LOCKED_WHEELS } from './pip/registry.js';
import { readBuildRequirements } from './pip/test-requirements.js';
import { readToxEnvironment } from './tox.js';

type Testing = Pick<TestPlan, 'name' | 'report' | 'results' | 'test' | 'findUnrun'>;

const RESULTS = '/tmp/results.xml';
/** A project's own `norecursedirs` would let pytest into the installed packages. */
const OUR_OPTIONS = `-q --ignore=${PROJECT}/.patchassay --maxfail=0 --continue-on-collection-errors --junitxml=${RESULTS}`;
/** For a project whose options need a plugin that it does not declare, or make a newer Python's warnings errors. */
const WITHOUT_OWN_OPTIONS = '-o addopts= -o filterwarnings=';
/** The base's tests do not cover the lines that a fix adds. */
const WITHOUT_COVERAGE = `$(test -d ${PROJECT}/${LOCKED_WHEELS}/pytest_cov && echo --no-cov)`;

/** Where the project is installed, so that it has its metadata, its programs and its extension modules. */
const USER_BASE = `${PROJECT}/${BUILD_CACHE}/python`;
/** The sandbox has no history from which a build could learn the version. */
const VERSIONS = [
  'SETUPTOOLS_SCM_PRETEND_VERSION',
  'PDM_BUILD_SCM_VERSION',
  'POETRY_DYNAMIC_VERSIONING_BYPASS',
  'PBR_VERSION',
];
const INSTALL = joinWords(
  ...VERSIONS.map((name) => `${name}=9999.0.0`),
  // Without PEP 517, pip runs `setup.py develop`, which starts another pip that wants a network.
  'PIP_BREAK_SYSTEM_PACKAGES=1 PIP_USE_PEP517=1 python3 -m pip install -q --user --no-index --no-deps --no-build-isolation',
);

/** A test may start Python with a PYTHONPATH of its own, and expect what is installed to be there still. */
const EXTEND_SITE = [
  'site=$(python3 -m site --user-site); mkdir -p "$site"',
  `printf '%s\\n' ${PROJECT}/${LOCKED_WHEELS} "$PWD/src" "$PWD" > "$site/project.pth"`,
].join('; ');

/** Installs the project from its tree, and runs its tests with the options that tox and its own settings give. */
export function planPythonTests(project: ProjectToTest): TestPlan {
  const tree = subTree(project.tree, project.dir);
  const inEnvironment = (command: string): string => `export ${listVariables(project.dir).join(' ')}; ${command}`;
  const install = joinWords(INSTALL, project.buildOptions, '-e .');
  const installs = readBuildRequirements(tree).length > 0 ? [`${install} && ${loadCommand(tree)}`, install] : [];
  const builds = [...installs, loadCommand(tree), ':'].map((build) => inEnvironment(`${EXTEND_SITE}\n${build}`));
  const testings = [readOwnTesting(tree), withPytest(WITHOUT_OWN_OPTIONS, [])];
  const planWith = (build: number, testing: number): TestPlan | undefined => {
    const chosen = testings[testing];
    if (!chosen || build >= builds.length) return undefined;
    return {
      ...chosen,
      build: builds[build],
      // Older projects rely on what pytest 8 dropped.
      packages: tree.read('pyproject.toml') ? [] : ['pytest>=7,<8'],
      holdsTests,
      test: (files, current) => inEnvironment(chosen.test(files, current)),
      fallback: (problem) => {
        if (problem === 'unbuilt') return planWith(build + 1, testing);
        return problem === 'none-pass' ? planWith(build, testing + 1) : undefined;
      },
    };
  };
  return planWith(0, 0) as TestPlan;
}

function listVariables(dir: string): string[] {
  const path = `PATH=${USER_BASE}/bin:${PROJECT}/${LOCKED_WHEELS}/bin:$PATH`;
  const own = dir === '.' ? [] : ['PYTHONPATH="$PYTHONPATH:$PWD/src:$PWD"'];
  return [`PYTHONUSERBASE=${USER_BASE}`, path, ...own];
}

function holdsTests(path: string): boolean {
  return /(^|\/)(test_[^/]*|[^/]*_tests?|tests?)\.py$/.test(path);
}

function readOwnTesting(tree: FileTree): Testing {
  const commands = readToxEnvironment(tree)
    .commands.flatMap(splitSequence)
    .map((command) => command.words);
  const isPytest = ({ value }: ShellWord): boolean => /^py\.?test$/.test(posix.basename(value));
  const ofPytest = commands.find(
    (command) => command.some(isPytest) && !command.some(({ value }) => value === 'install'),
  );
  if (ofPytest) {
    const args = ofPytest.slice(ofPytest.findIndex(isPytest) + 1).filter(({ value }) => !/[{}]|^-v+$/.test(value));
    const isPath = ({ value }: ShellWord, index: number): boolean =>
      tree.read(posix.join(value, '.')) !== undefined &&
      !/^(-[cp]|--(cov|ignore|rootdir|deselect))$/.test(args[index - 1]?.value ?? '');
    const paths = args.filter(isPath);
    const options = args.filter((word) => !paths.includes(word));
    return withPytest(
      textOf(options),
      paths.map(({ value }) => value),
    );
  }
  // pytest runs plain unittest cases too. A script of the project's own usually sets up what they need first.
  const ofScript = commands.find((command) =>
    command.some(({ value }) => /(^|\/)(run_?tests|manage)\.py$|^django(-admin)?$/.test(value)),
  );
  if (!ofScript) return withPytest('', []);
  const command = textOf(ofScript).replace(/^(python[\d.]*|coverage run( --?[^m\s]\S*)*) /, 'python3 ');
  return { name: 'unittest', report: 'unittest', test: () => command };
}

function withPytest(options: string, paths: readonly string[]): Testing {
  return {
    name: 'pytest',
    report: 'junit',
    results: RESULTS,
    findUnrun,
    test(files) {
      // A source file is named for the tests inside it.
      const doctests = !files.every(holdsTests) && '--doctest-modules';
      const targets = words(files.length > 0 ? files : paths);
      return joinWords('python3 -m pytest', options, OUR_OPTIONS, WITHOUT_COVERAGE, doctests, targets);
    },
  };
}

function findUnrun(tree: FileTree, reported: readonly string[]): string[] {
  const files = tree.paths().filter((path) => holdsTests(path) && !isSideProject(path));
  return notNamedIn(reported, files).filter((path) => /^\s*(async )?def test/m.test(textIn(tree, path)));
}

function loadCommand(tree: FileTree): string {
  const modules = tree
    .paths()
    .flatMap((path) => /^(?:src\/)?([A-Za-z]\w*)\/__init__\.py$/.exec(path)?.[1] ?? [])
    .filter((name) => !/^(tests?|testing|docs?|examples?|benchmarks?|scripts)$/.test(name));
  if (modules.length === 0) return 'python3 -m compileall -q -x "^./.patchassay" .';
  return `python3 -c "import ${modules.join(', ')}"`;
}
