// These fetch their test runners from registries, which is why they are not among the README's tests.
import { expect, test } from 'vitest';
import { describeEcosystem, expectVerdict, gated } from '../support/branches.js';
import { under } from '../support/cases.js';
import { ONLINE_PROJECTS, PROJECTS } from '../support/ecosystems.js';
import { swap } from '../support/projects.js';
import { RUNS_SLOW_TESTS, workspace } from '../support/workspace.js';

const { pytest, maven } = ONLINE_PROJECTS;

describeEcosystem('pytest', pytest, {
  'conftest.py':
    'def pytest_collection_modifyitems(items):\n    items[:] = [item for item in items if "keeps" not in item.name]\n',
});

test('pytest: a missing attribute is no evidence', async () => {
  const result = await gated(pytest.base).gate({
    'names/__init__.py': `${pytest.fixed['names/__init__.py']}\n\ndef is_safe(name):\n    return True\n`,
    'tests/test_new.py': 'import names\n\n\ndef test_new():\n    assert names.is_safe("a")\n',
  });
  expectVerdict(result, 1, 'no-evidence', 'needs-the-fix');
});

test.skipIf(!maven.isAvailable || !RUNS_SLOW_TESTS)('Maven: a true fix passes', async () => {
  expectVerdict(await gated(maven.base).gate({ ...maven.fixed, ...maven.newTest }), 0, 'correct', 'shown-to-fix');
});

test.skipIf(!maven.isAvailable || !RUNS_SLOW_TESTS)('Maven: a module two folders deep is tested', async () => {
  const { 'pom.xml': pom, ...sources } = maven.base;
  const parent = swap(
    pom,
    '<properties>',
    '<packaging>pom</packaging><modules><module>a/b</module></modules><properties>',
  );
  const { gate } = gated({
    'pom.xml': swap(parent, '>names<', '>parent<'),
    ...under('a/b', { ...sources, 'pom.xml': pom }),
  });
  expectVerdict(await gate(under('a/b', { ...maven.overFixed, ...maven.newTest })), 1, 'over-fix', 'regression-failed');
});

test('pytest: a published release of the project is never tested in its place', async () => {
  const asSix = (files) => ({ 'src/six.py': files['names/__init__.py'] });
  const testOfSix = (files) => replacing(files, 'names', 'six');
  const { gate } = gated({
    'pyproject.toml': '[project]\nname = "six"\nversion = "1.0.0"\n',
    'requirements/dev.txt': 'pytest\nsix\npython-dateutil\n',
    ...asSix(pytest.base),
    ...testOfSix(pytest.oldTest),
  });
  expectVerdict(await gate({ ...asSix(pytest.fixed), ...testOfSix(pytest.newTest) }), 0, 'correct', 'shown-to-fix');
});

test('pytest: a child process with a PYTHONPATH of its own still finds the project and its packages', async () => {
  const inChild = 'import os, subprocess, sys\n\n\ndef test_child():\n';
  const start =
    '    subprocess.run([sys.executable, "-c", "import names, iniconfig"], cwd="/", env={**os.environ, "PYTHONPATH": ""}, check=True)\n';
  const result = await gated({ ...pytest.base, 'tests/test_child.py': inChild + start }).gate(pytest.fixed, [
    '--breaks-nothing',
  ]);
  expect(result).toMatchObject({ status: 0, required: 2, notRun: [] });
});

test.skipIf(!RUNS_SLOW_TESTS)("pytest: the project's C extension is built from the branch", async () => {
  const extension = (limit) => ({
    'limit.c': `#include <Python.h>
static struct PyModuleDef module = { PyModuleDef_HEAD_INIT, "limit" };
PyMODINIT_FUNC PyInit_limit(void) { PyObject *m = PyModule_Create(&module); PyModule_AddIntConstant(m, "MOST", ${limit}); return m; }
`,
  });
  const checking = (name, condition) => ({
    [`tests/test_${name}.py`]: `from limit import MOST\n\n\ndef test_it():\n    assert ${condition}\n`,
  });
  const { gate } = gated({
    'setup.py':
      'from setuptools import Extension, setup\nsetup(name="limit", py_modules=[], ext_modules=[Extension("limit", ["limit.c"])])\n',
    ...extension(99),
    ...checking('old', 'MOST > 5'),
  });
  expectVerdict(await gate({ ...extension(9), ...checking('new', 'MOST < 10') }), 0, 'correct', 'shown-to-fix');
});

const { npm } = PROJECTS;
const replacing = (files, from, to) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll(from, to)]));

test.each([
  ['npm@10.9.2', '12.0.3'],
  ...(RUNS_SLOW_TESTS ? ['pnpm@10.33.0', 'yarn@1.22.22', 'yarn@4.1.1'].map((manager) => [manager, '10.8.2']) : []),
])("under %s, Mocha %s gets the script's own options", async (packageManager, mocha) => {
  const scripts = { lint: 'exit 1', unit: 'mocha', test: 'npm run lint && npm run unit -- --ui tdd' };
  const inTdd = (files) => replacing(files, "const { test } = require('node:test');", '');
  const { gate } = gated({
    'package.json': JSON.stringify({ name: 'clean', packageManager, scripts, devDependencies: { mocha } }),
    'index.js': npm.base['index.js'],
    ...inTdd(npm.oldTest),
  });
  expectVerdict(await gate({ ...npm.fixed, ...inTdd(npm.newTest) }), 0, 'correct', 'shown-to-fix');
  expect(await gate({ ...npm.overFixed, ...inTdd(npm.newTest) })).toMatchObject({ runner: 'mocha', failed: ['keeps'] });
});

const withConda = () => workspace({ env: { MAMBA_OFFLINE: 'false' } });

test.skipIf(!RUNS_SLOW_TESTS)('Meson: a fix passes, and a branch that rewires a test does not', async () => {
  const { 'CMakeLists.txt': _unused, ...sources } = PROJECTS.cmake.base;
  const script = (...lines) => ({ 'meson.build': ["project('clean', 'c')", ...lines, ''].join('\n') });
  const testing = (name, file = name) => `test('${name}', executable('${name}', 'clean.c', 'tests/${file}.c'))`;
  const { fixed, overFixed, newTest } = PROJECTS.cmake;
  const { gate } = gated({ ...sources, ...script(testing('keeps')) }, withConda());
  expectVerdict(
    await gate({ ...fixed, ...newTest, ...script(testing('keeps'), testing('slash')) }),
    0,
    'correct',
    'shown-to-fix',
  );
  const rewired = script(testing('keeps', 'slash'), testing('slash'));
  expectVerdict(await gate({ ...overFixed, ...newTest, ...rewired }), 1, 'over-fix', 'regression-failed');
});

test.skipIf(!maven.isAvailable || !RUNS_SLOW_TESTS)('Gradle: a true fix passes', async () => {
  const { 'pom.xml': _unused, ...sources } = maven.base;
  const script =
    "plugins { id 'java' }\nrepositories { mavenCentral() }\ndependencies { testImplementation 'junit:junit:4.13.2' }\n";
  const { gate } = gated({ ...sources, 'build.gradle': script, 'patchassay.yaml': 'repeats: 1\n' }, withConda());
  expectVerdict(await gate({ ...maven.fixed, ...maven.newTest }), 0, 'correct', 'shown-to-fix');
});
