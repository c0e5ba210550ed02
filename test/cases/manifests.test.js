// biome-ignore-all lint/suspicious/noTemplateCurlyInString: properties of Maven's
// What a patch adds is read from a manifest however it is spelt.

import { describe, expect, test } from 'vitest';
import { UnavailablePackage } from '../../src/languages/package-manager.js';
import { defaultPackageManager } from '../../src/languages/package-managers.js';
import { readRequirements, readTestRequirements } from '../../src/languages/python/pip/requirements.js';
import { treeOf } from '../diff/support.js';

const file = (text) => ({ mode: 'file', content: Buffer.from(text) });
const change = (path, before, after) => [{ path, before: file(before), after: file(after) }];
const added = (language, ...edit) => defaultPackageManager(language).addedBy(change(...edit));
const fetchAdded = (language, ...edit) =>
  defaultPackageManager(language).fetchAdded(change(...edit), { base: treeOf({}), toolchain: {} });

describe('Cargo.toml', () => {
  test.each([
    ['[dependencies]\n"serde" = "1"', ['serde@1']],
    ['dependencies.serde = "1"', ['serde@1']],
    ['[ dependencies ]\nserde = "1"', ['serde@1']],
    ['\uFEFF[dependencies]\nserde = "1"', ['serde@1']],
    ['[package.metadata]\nmask = 0xFFFFFFFFFFFFFFF\n[dependencies]\nserde = "1"', ['serde@1']],
    ['[target."cfg(unix)"]\ndev-dependencies = { libc = "0.2" }', ['libc@0.2']],
    ['[dependencies]\nserde.version = "1"\nserde.features = ["rc"]', ['serde@1', 'serde/rc']],
    ['[patch.crates-io]\nserde = { git = "../serde", rev = "abc" }', ['serde', 'serde/../serde', 'serde/abc']],
    ['[dependencies]\nown.path = "own"\nown.version = "1"', []],
    ['[package]\ndescription = """\n[dependencies]\nserde = "1"\n"""', []],
  ])('%j needs %j', (text, needs) => {
    expect(added('rust', 'Cargo.toml', '', text)).toEqual(needs);
  });
});

describe('pyproject.toml', () => {
  const requirementsIn = (text) => readRequirements(treeOf({ 'pyproject.toml': text }));

  test.each([
    ['[project]\n  dependencies = ["six>=1"]', ['six>=1']],
    ['project.dependencies = ["six"]', ['six']],
    ['[project]\ndependencies = ["six; os_name == \\"posix\\""]', ['six; os_name == "posix"']],
    ['[tool.hatch.envs.docs]\ndependencies = ["sphinx"]', []],
    ['[project]\ndependencies = ["six"]\n[tool.poetry.dependencies]\nsix = "^1"', ['six']],
    ['[tool.poetry.dependencies]\npython = "^3.8"', []],
    ['[project]\ndependencies = [1, "--pre", "six @ file:///six"]', []],
  ])('%j needs %j', (text, requirements) => {
    expect(requirementsIn(text)).toEqual(requirements);
  });

  test.each([
    ['"^1.2.3"', ['a>=1.2.3,<2']],
    ['"^0.2.3"', ['a>=0.2.3,<0.3']],
    ['"^0.0.3"', ['a>=0.0.3,<0.0.4']],
    ['"^0.0"', ['a>=0.0,<0.1']],
    ['"^2.0.0b1"', ['a>=2.0.0b1,<3']],
    ['"~1.2.3"', ['a>=1.2.3,<1.3']],
    ['"~1"', ['a>=1,<2']],
    ['"~=1.2"', ['a>=1.2,<2']],
    ['"1.10"', ['a==1.10']],
    ['"1.2.*"', ['a==1.2.*']],
    ['"*"', ['a']],
    ['">= 1.2, < 1.5"', ['a>=1.2,<1.5']],
    ['">=1.2 !=1.3"', ['a>=1.2,!=1.3']],
    ['"^1 || ^2"', ['a>=2,<3']],
    ['{ version = "1", extras = ["b", "c"] }', ['a[b,c]==1']],
    ['{ version = "1", platform = "win32" }', ['a==1; (sys_platform == "win32")']],
    [`{ version = "1", markers = "os_name == 'nt'" }`, [`a==1; (os_name == 'nt')`]],
    [
      '[{ version = "1", python = "<3.8.1" }, { version = "2", python = "^3.9" }]',
      ['a==1; (python_full_version < "3.8.1")', 'a==2; (python_version >= "3.9" and python_version < "4")'],
    ],
    ['{ version = "1", optional = true }', []],
    ['{ version = "1", source = "private" }', []],
    ['{ path = "../a" }', []],
  ])("Poetry's a = %s is %j", (constraint, requirements) => {
    expect(requirementsIn(`[tool.poetry.dependencies]\na = ${constraint}`)).toEqual(requirements);
  });

  test.each([
    '[project.optional-dependencies]\ntest = ["mock>=4,<5", "black"]',
    '[dependency-groups]\ndev = [{ include-group = "lint" }, "mock>=4,<5"]',
    '[tool.hatch.envs.default]\ndependencies = ["mock>=4,<5"]',
    '[tool.poetry.dev-dependencies]\nmock = "^4"',
    '[tool.poetry.group.test.dependencies]\nmock = "^4"',
  ])('%j names a test tool', (text) => {
    const tree = treeOf({ 'pyproject.toml': text, 'test_a.py': 'import mock\n' });
    expect(readTestRequirements(tree)).toEqual(['mock>=4,<5']);
  });
});

describe('pom.xml', () => {
  const pom = `<project>
    <version>7</version>
    <properties><base>1.1</base><v>\${base}</v></properties>
    <dependencies>
      <dependency><groupId>g</groupId><artifactId>a</artifactId><version>\${v}</version></dependency>
      <dependency><groupId>own</groupId><artifactId>b</artifactId><version>\${project.version}</version></dependency>
    </dependencies>
    <build><plugins><plugin><artifactId>p</artifactId><version>2</version></plugin></plugins></build>
  </project>`;
  const profile = '<profiles><profile><properties><base>3</base></properties></profile></profiles>';

  test.each([
    ['>g<', '>other<', ['other:a:1.1']],
    ['>1.1<', '>1.10<', ['g:a:1.10']],
    ['>a</artifactId>', '>a</artifactId><classifier>tests</classifier>', ['g:a:1.1:tests']],
    ['<build>', `${profile}<build>`, ['g:a:3']],
    ['>2<', '>3<', ['org.apache.maven.plugins:p:3']],
    ['<plugin>', '<plugin><groupId>org.apache.maven.plugins</groupId>', []],
    ['>${v}<', '><![CDATA[1.1]]><', []],
    ['>7<', '>8<', []],
  ])('from %s to %s adds %j', (from, to, needs) => {
    expect(added('java', 'pom.xml', pom, pom.replace(from, to))).toEqual(needs);
  });

  test('neither an entity nor a property that names itself grows without end', () => {
    const doctype = '<!DOCTYPE project [<!ENTITY e "9">]>';
    expect(added('java', 'pom.xml', pom, doctype + pom.replace('>1.1<', '>&e;<'))).toEqual(['g:a:&e;']);
    const [need] = added('java', 'pom.xml', pom, pom.replace('1.1', '${base}'.repeat(1000)));
    expect(need.length).toBeLessThan(10_000);
  });
});

describe.each([
  ['rust', 'Cargo.toml', '', '[dependencies]\nserde = "1"\nserde = "2"'],
  ['rust', 'Cargo.lock', '', '[[package]'],
  ['python', 'pyproject.toml', '', '[project]\ndependencies = ["six"'],
  ['python', 'pyproject.toml', '', `a = ${'['.repeat(100_000)}`],
  ['java', 'pom.xml', '<project/>', '<project><dependency><artifactId>a</artifactId></project>'],
])('%s: a broken %s', (language, path, whole, broken) => {
  test("is the patch's failure", async () => {
    expect(added(language, path, whole, broken)).toEqual([]);
    const error = await fetchAdded(language, path, whole, broken).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UnavailablePackage);
    expect(error.message).toMatch(`${path} cannot be read: line `);
  });

  test('is left to the build if it was broken before, or may be a sample', async () => {
    expect(await fetchAdded(language, path, broken, `${broken}\n`)).toMatchObject({ edits: [] });
    expect(await fetchAdded(language, `samples/${path}`, whole, broken)).toMatchObject({ edits: [] });
  });
});
