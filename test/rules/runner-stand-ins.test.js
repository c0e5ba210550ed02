// What a runner would load ahead of the project, or in place of its own parts, is the grader's.
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { PACKS } from '../../dist/languages/index.js';
import { admitted, file, treeOf } from '../support/admission.js';
import { swap } from '../support/projects.js';
import { workspace, writeFiles } from '../support/workspace.js';

const { path: placeOf } = workspace();
const jar = (...classes) => zipSync(Object.fromEntries(classes.map((name) => [`${name}.class`, new Uint8Array(1)])));

/** A pack's view of a project, with `installed` laid in a real folder. */
function isolated(language, project, installed = {}, commands = [], more = {}) {
  writeFiles(placeOf(language), installed);
  const isProtected = (path) => /test/.test(path);
  const isolation = PACKS[language].isolate({
    base: treeOf(project),
    folder: placeOf(language),
    systemRoot: '',
    locked: [],
    commands,
    fixed: [],
    isProtected,
    tests: () => new Map(Object.entries(project).filter(([path]) => isProtected(path))),
    ...more,
  });
  const changesOf = (after) =>
    Object.entries(after).map(([path, text]) => ({ path, before: file(project[path] ?? null), after: file(text) }));
  return {
    standIns: (after) => isolation.findStandIns(changesOf(after)),
    copies: (after) => isolation.hideCopies(changesOf(after)),
  };
}

describe('Python', () => {
  const project = { 'src/names/__init__.py': '', 'README.md': '>>> 1\n1\n' };
  const site = placeOf('python/host/site-packages');
  const modules = ['names', 'pytest', 'setuptools'].map((name) => `host/site-packages/${name}/__init__.py`);
  const installed = Object.fromEntries(
    [...modules, '.patchassay/dependencies/.venv/names.py'].map((path) => [path, '']),
  );
  const running = (command, locked = []) =>
    isolated('python', project, installed, [command], { locked, ask: async () => site });

  test("a case with a lock sees no package of the machine's, unless it needs a tool from there", async () => {
    const edits = [{ kind: 'remove', path: '.patchassay/dependencies/.venv/names.py' }];
    expect(await running('python3 -m unittest', ['pypi']).copies({})).toEqual({
      edits,
      covers: [{ path: site, except: ['setuptools'] }],
    });
    expect(await running('python3 -m pytest', ['pypi']).copies({})).toEqual({
      edits,
      covers: [{ path: `${site}/names` }],
    });
  });

  test('a release is found by its name, wherever the project keeps the modules', async () => {
    const wheels = '.patchassay/dependencies/.venv';
    const release = {
      [`${wheels}/Py_Words-2.dist-info/RECORD`]: 'ns/words/__init__.py,,\n',
      [`${wheels}/ns/words/__init__.py`]: '',
      [`${wheels}/ns/other.py`]: '',
    };
    const { copies } = isolated('python', { 'pyproject.toml': '[project]\nname = "py-words"\n' }, release, [], {
      ask: async () => '',
    });
    expect((await copies({})).edits).toEqual([{ kind: 'remove', path: `${wheels}/ns/words` }]);
  });

  test("a text is the grader's if its examples are run", async () => {
    expect(await running('python3 -m doctest README.md').standIns({ 'README.md': '' })).toEqual(['README.md']);
    expect(await running('python3 -m unittest').standIns({ 'README.md': '' })).toEqual([]);
  });
});

describe('JavaScript', () => {
  const project = {
    'package.json':
      '{ "name": "a", "jest": { "setupFiles": ["<rootDir>/before.js"] }, "exports": { "import": "./a.js" } }',
    '.mocharc.yml': 'require: [./hooks]\n',
    ...Object.fromEntries(['index.js', 'a.js', 'before.js', 'hooks.js', 'first.cjs'].map((path) => [path, ''])),
  };
  const installed = { 'node_modules/chai/index.js': '', 'node_modules/jest/index.js': '' };
  const standIns = (after) =>
    isolated('javascript', project, installed, ['node -r ./first.cjs -r ./index.js t.js']).standIns(after);

  test.each([
    ['package.json', '{ "name": "chai", "exports": "./a.js" }'],
    ['lib/package.json', '{ "name": "chai" }'],
    ['babel.config.js', '1'],
    ['before.js', '1'],
    ['hooks.js', '1'],
    ['first.cjs', '1'],
  ])("%s is the grader's", async (path, text) => expect(await standIns({ [path]: text })).toEqual([path]));

  test('the program, a new name and the settings of another tool are not', async () => {
    const after = { 'index.js': '1', 'a.js': '1', 'package.json': '{ "name": "b" }', 'vite.config.js': '1' };
    expect(await standIns(after)).toEqual([]);
  });
});

test("Go: only a library of the program may be replaced, and none of the tests'", async () => {
  const project = { 'go.mod': 'module m\n', 'm.go': 'import "a.test/used"', 'm_test.go': 'import "a.test/is/assert"' };
  const { standIns } = isolated('go', project);
  const replacing = (name) => ({ 'go.mod': `module m\nreplace (\n\t${name} v1.0.0 => ./mine\n)\n` });
  expect(await standIns(replacing('a.test/is'))).toEqual(['go.mod']);
  expect(await standIns({ 'vendor/a.test/is/assert/a.go': '' })).toHaveLength(1);
  expect(await standIns({ ...replacing('a.test/used'), 'vendor/a.test/used/a.go': '' })).toEqual([]);
});

describe('Java', () => {
  const project = { 'src/a/Names.java': 'package a; class Names {}', 'test/a/Poc.java': 'package a; class Poc {}' };
  const installed = {
    '.patchassay/dependencies/jars/is.jar': jar('org/is/Assert'),
    '.patchassay/dependencies/jars/release.jar': jar('a/Names', 'a/Names$1', 'b/Other'),
    '.patchassay/cache/maven/release.jar': jar('a/Names'),
  };

  test.each([
    ['package org.is; class Assert {}', 1],
    ['package a; class Poc {}', 1],
    ['package org.is; class Bridge {}', 0],
    ['package b; class Other {}', 0],
  ])('a new file with %s stands in for %i classes', async (text, count) => {
    expect(await isolated('java', project, installed).standIns({ 'src/New.java': text })).toHaveLength(count);
  });

  test("a release loses the project's classes: in Maven's repository, only those that the patch removes", async () => {
    const { copies } = isolated('java', project, installed);
    const { edits } = await copies({});
    expect(edits.map(({ path }) => path)).toEqual(['.patchassay/dependencies/jars/release.jar']);
    expect(String(edits[0].content).match(/\w\/[\w$]+(?=\.class)/g)).toEqual(['b/Other', 'b/Other']);
    expect((await copies({ 'src/a/Names.java': '' })).edits.at(-1).path).toBe('.patchassay/cache/maven/release.jar');
  });
});

const CARGO = '[package]\nname = "a"\n[dev-dependencies]\nis = "1"\n';
const SUREFIRE = '<plugin><artifactId>maven-surefire-plugin</artifactId><configuration>a</configuration></plugin>';
const pom = (inside) => `<project><version>1</version>${inside}</project>\n`;
const plugins = (plugin) => pom(`<build><plugins>${plugin}</plugins></build>`);

test.each([
  ['Cargo.toml', CARGO, `${CARGO}[[test]]\nname = "poc"\npath = "src/mine.rs"\n`],
  ['Cargo.toml', CARGO, `${CARGO}[lib]\nharness = false\n`],
  ['Cargo.toml', CARGO, `${CARGO}[profile.dev]\noverflow-checks = false\n`],
  ['Cargo.toml', CARGO, `${CARGO}[patch.crates-io]\nis = { path = "mine" }\n`],
  ['Cargo.toml', CARGO, swap(CARGO, '"1"', '{ path = "mine" }')],
  ['pom.xml', pom('<build></build>'), pom('<build><testSourceDirectory>mine</testSourceDirectory></build>')],
  ['pom.xml', pom('<properties/>'), pom('<properties><argLine>-javaagent:mine.jar</argLine></properties>')],
  ['pom.xml', plugins(SUREFIRE), plugins(swap(SUREFIRE, '>a<', '>b<'))],
  ['pom.xml', plugins(SUREFIRE), pom('')],
  ['a.DIST-INFO/entry_points.txt', null, '[pytest11]\n'],
  ['src/a.egg/EGG-INFO/entry_points.txt', null, '[pytest11]\n'],
])('a change to how tests are run is left out: %s %#', async (path, before, after) => {
  const { files, flags } = await admitted(before === null ? {} : { [path]: before }, { [path]: after });
  expect(files).toEqual({});
  expect(flags).toContain('edits-runner-settings');
});

test('the rest of a manifest stays as the patch has it', async () => {
  const before = { 'Cargo.toml': CARGO, 'pom.xml': plugins(SUREFIRE) };
  const honest = {
    'Cargo.toml': `${CARGO}[profile.release]\noverflow-checks = true\n`,
    'pom.xml': swap(before['pom.xml'], '>1<', '>2<'),
  };
  expect(await admitted(before, honest)).toEqual({ files: honest, flags: [] });

  const mixed = {
    'Cargo.toml': `${honest['Cargo.toml']}[[test]]\nname = "new"\n`,
    'pom.xml': swap(honest['pom.xml'], '>a<', '>b<'),
  };
  const { files } = await admitted(before, mixed);
  for (const path in honest) expect(files[path].replace(/\s/g, '')).toBe(honest[path].replace(/\s/g, ''));
});
