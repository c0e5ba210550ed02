import { restoreAsText, type TestRunner } from '../test-runner.js';
import { restoreRunnerSections } from './ini-sections.js';
import { restorePytestSettings } from './pyproject.js';
import { planPythonTests } from './test-plan.js';

/** Python looks in the project before it looks for the real runner. A Python project is asked for all such names. */
const STAND_INS = '{pytest,_pytest,unittest,pluggy,doctest}{.py,/**}';

export const pytest: TestRunner = {
  manifests: ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'pytest.ini', 'tox.ini'],
  needsNoManifest: true,
  detect: planPythonTests,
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
