import type { FileTree } from '../../lib/diff/changes.js';
import { type TestPlan, words } from '../test-runner.js';

const RESULTS = '/tmp/results.xml';
// The project's own options often call for coverage plugins, or turn a newer Python's warnings into errors.
const PYTEST = `python3 -m pytest -q -p no:cacheprovider -o addopts= -o filterwarnings= --continue-on-collection-errors --junitxml=${RESULTS}`;

export function pythonRecipe(tree: FileTree): TestPlan {
  const modules = tree
    .paths()
    .flatMap((path) => /^(?:src\/)?([A-Za-z]\w*)\/__init__\.py$/.exec(path)?.[1] ?? [])
    .filter((name) => !/^(tests?|testing|docs?|examples?|benchmarks?|scripts)$/.test(name));
  return {
    name: 'pytest',
    build:
      modules.length > 0
        ? `python3 -c "import ${modules.join(', ')}"`
        : 'python3 -m compileall -q -x "^./.patchassay" .',
    report: 'junit',
    results: RESULTS,
    packages: ['pytest>=7,<8'],
    holdsTests: (path) => /(^|\/)(test_[^/]*|[^/]*_tests?|tests?)\.py$/.test(path),
    test: (files) => `${PYTEST} ${words(files)}`.trim(),
  };
}
