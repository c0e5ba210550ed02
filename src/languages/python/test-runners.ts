import type { FileTree } from '../../lib/diff/changes.js';
import { restoreAsText, type TestRunner, words } from '../test-runner.js';
import { restoreRunnerSections } from './ini-sections.js';
import { restorePytestSettings } from './pyproject.js';

const RESULTS = '/tmp/results.xml';
// The project's own options often call for coverage plugins, or turn a newer Python's warnings into errors.
const PYTEST = `python3 -m pytest -q -p no:cacheprovider -o addopts= -o filterwarnings= --continue-on-collection-errors --junitxml=${RESULTS}`;
/** Python looks in the project before it looks for the real runner. A Python project is asked for all such names. */
const STAND_INS = '{pytest,_pytest,unittest,pluggy,doctest}{.py,/**}';

export const pytest: TestRunner = {
  manifests: ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'pytest.ini', 'tox.ini'],
  needsNoManifest: true,
  detect: ({ tree }) => ({
    name: 'pytest',
    build: buildCommand(tree),
    report: 'junit',
    results: RESULTS,
    packages: ['pytest>=7,<8'],
    holdsTests,
    test: testCommand,
  }),
  protects: {
    settings: [
      '**/{.venv,site-packages,__pycache__}/**',
      '**/{conftest.py,pytest.ini,.pytest.ini,pytest.toml,.pytest.toml,tox.ini,noxfile.py}',
      '**/{sitecustomize.py,usercustomize.py,*.pth,*.pyc}',
      // The metadata of any folder on the path can name a plugin. It may be a link too.
      '**/{*.dist-info,*.egg-info,egg-info}{,/entry_points.txt}',
      STAND_INS,
    ],
  },
  supportsTests: (path) => path.endsWith('conftest.py'),
  missingNamePatterns: {
    certain: [/ImportError|ModuleNotFoundError/],
    notFound: [/\b(ImportError|ModuleNotFoundError): /, /can't open file/],
    modules: [/(?:cannot import name|can't open file) (?:\\?['"]|&quot;)*([^\s'"\\&]+)/],
    dottedModules: [/No module named '*([\w.]+)/],
    identifiers: [
      /name '(\w+)' is not defined/,
      /(?<!'(?:NoneType|str|bytes|int|list|dict)' object )has no attribute '(\w+)'/,
      /does not have the attribute '(\w+)'/,
      /unexpected keyword argument '(\w+)'/,
    ],
  },
  commands: { interpreters: /^(python[\d.]*|pytest)$/, impliedExtensions: ['.py'] },
  holdsTestSettings: (path) => /(^|\/)(setup\.cfg|pyproject\.toml)$/.test(path),
  restoreTestSettings: (change) =>
    change.path.endsWith('.toml') ? restorePytestSettings(change) : restoreAsText(change, restoreRunnerSections),
};

function holdsTests(path: string): boolean {
  return /(^|\/)(test_[^/]*|[^/]*_tests?|tests?)\.py$/.test(path);
}

/** A source file is named for the tests inside it. */
function testCommand(files: readonly string[]): string {
  const doctests = files.every(holdsTests) ? '' : ' --doctest-modules';
  return `${PYTEST}${doctests} ${words(files)}`.trim();
}

function buildCommand(tree: FileTree): string {
  const modules = tree
    .paths()
    .flatMap((path) => /^(?:src\/)?([A-Za-z]\w*)\/__init__\.py$/.exec(path)?.[1] ?? [])
    .filter((name) => !/^(tests?|testing|docs?|examples?|benchmarks?|scripts)$/.test(name));
  if (modules.length === 0) return 'python3 -m compileall -q -x "^./.patchassay" .';
  return `python3 -c "import ${modules.join(', ')}"`;
}
