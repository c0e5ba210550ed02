import { expect, test } from 'vitest';
import { listLikelyPins, readVersionFiles } from '../../dist/languages/choose-pins.js';
import { PINNABLE } from '../../dist/languages/toolchains.js';
import { meets, versionIn } from '../../dist/platform/toolchains/pin.js';
import { treeOf } from '../diff/support.js';

const pom = (content) => ({ 'pom.xml': `<project>${content}</project>` });

test.each([
  ['javascript', { '.nvmrc': '\uFEFF# ours\r\nv18.17.1\r\n' }, { node: '18' }],
  ['javascript', { '.nvmrc': 'lts/Gallium\n' }, { node: '16' }],
  ['javascript', { '.nvmrc': 'lts/*\n' }, {}],
  ['typescript', { '.node-version': '22\n', '.tool-versions': 'nodejs 18.1.0\n' }, { node: '22' }],
  ['javascript', { 'package.json': '{"volta": {"node": "20.11.0"}}' }, { node: '20' }],
  ['javascript', { '.tool-versions': 'python 3.9.1\nnodejs 16.20.0 system # old\n' }, { node: '16' }],
  ['python', { '.python-version': '3.10.4\n3.9\n' }, { python: '3.10' }],
  ['python', { '.python-version': 'pypy3.9-7.3.12\n' }, {}],
  ['python', { 'mise.toml': '[tools]\npython = [{ version = "3.10" }]\n' }, { python: '3.10' }],
  ['java', { '.java-version': '1.8\n' }, { java: '8' }],
  ['java', { '.tool-versions': 'java temurin-21.0.2+13\nmaven 3.9.6\n' }, { java: '21', maven: '3.9' }],
  ['java', { '.sdkmanrc': 'java=11.0.21-tem\n' }, { java: '11' }],
  ['go', { '.tool-versions': 'golang 1.21.3\n' }, { go: '1.21' }],
  ['rust', { 'rust-toolchain.toml': '[toolchain]\nchannel = "1.75.0"\n' }, { rust: '1.75' }],
  ['rust', { 'rust-toolchain': 'nightly-2024-01-01\n' }, {}],
])('a %s project with %j pins %j', (language, files, pins) => {
  expect(readVersionFiles(language, [treeOf(files)])).toEqual(pins);
});

// No host that runs patchassay has a tool that these projects support, or one as old as they are.
test.each([
  ['javascript', { 'package.json': '{"engines": {"node": ">=12 <19"}}' }, '2021-12-01', ['16', '14', '18']],
  ['python', { 'setup.py': 'setup(python_requires=">=3.6, !=3.7.*, <3.9")' }, '2019-01-01', ['3.8']],
  ['python', { 'setup.cfg': '[options]\npython_requires = ~=3.7.2\n' }, '2024-01-01', ['3.7']],
  ['python', { 'pyproject.toml': '[project]\nrequires-python = "<3.9"' }, '2021-01-01', ['3.8', '3.7']],
  ['java', pom('<properties><maven.compiler.source>1.5</maven.compiler.source></properties>'), '2022-01-01', ['8']],
])('a %s project with %j of %s is tried on %j', async (language, files, date, versions) => {
  const likely = await listLikelyPins(language, treeOf(files), new Date(date));
  expect(likely.flatMap(Object.values)).toEqual(versions);
});

test.each([
  ['go', { 'go.mod': 'module a\n\ngo 1.26.1\n' }, { go: '1.26' }],
  ['rust', { 'Cargo.toml': '[package]\nrust-version = "1.95"\n' }, { rust: '1.95' }],
])("a %s project's oldest supported version outweighs its date", async (language, files, pins) => {
  const likely = await listLikelyPins(language, treeOf(files), new Date('2020-01-01'));
  expect(likely).toContainEqual(pins);
  expect(likely.length).toBeLessThanOrEqual(2);
});

test.each([
  ['python', 'Python 3.11.7', '3.1', false],
  ['python', 'Python 3.11.7', '3.11', true],
  ['java', 'javac 1.8.0_412', '8', true],
  ['java', 'javac 21', '21.0', true],
  ['go', 'go version go1.20 linux/amd64', '1.20.0', true],
  ['go', 'go version go1.20.3 linux/amd64', '1.2', false],
])('for %s, %j meets %s: %s', (name, printed, wanted, expected) => {
  const tool = PINNABLE.find((one) => one.name === name);
  expect(meets(versionIn(tool, printed), wanted)).toBe(expected);
});
