// pyproject.toml is source, but pytest's settings in it are the grader's, however TOML spells them.
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { findTestEntry, restoreTestEntry } from '../../src/engine/admission/manifests.js';
import { treeOf } from '../diff/support.js';

const PROJECT = '[project]\nname = "naïve"\n';
const SETTINGS = '[tool.pytest.ini_options]\naddopts = "-x"\n';

/** The file as it is tested, and whether anything was restored. */
function tested(original, patched, path = 'pyproject.toml') {
  const base = treeOf({ [path]: original });
  const change = { path, before: base.read(path), after: { mode: 'file', content: Buffer.from(patched) } };
  const { changes, restored } = restoreTestEntry([change], base, findTestEntry(['pytest'], base));
  return { text: String(changes[0]?.after.content ?? original), isRestored: restored.length > 0 };
}

test.each([
  `${PROJECT}${SETTINGS}`,
  `${PROJECT}[tool]\npytest.ini_options.addopts = "--co"\n`,
  `${PROJECT}[tool]\npytest = { ini_options = { addopts = "--co" } }\n`,
  `tool = { pytest = { ini_options = { addopts = "--co" } } }\n${PROJECT}`,
  `${PROJECT}['tool'.'pytest'.ini_options]\naddopts = "--co"\n`,
  `${PROJECT}[tool."py\\u0074est".ini_options]\naddopts = "--co"\n`,
  `${PROJECT}entry-points.pytest11.mine = "plugin"\n`,
])('added settings are taken out of %j', (patched) => {
  expect(tested(PROJECT, patched)).toEqual({ text: PROJECT, isRestored: true });
});

test("the patch's other changes stay, each with its type", () => {
  const others = `${PROJECT}[tool.other]\nratio = 1.0\ncount = 9007199254740993\n`;
  const { text } = tested(`${PROJECT}${SETTINGS}`, others);
  const exactly = { integersAsBigInt: true };
  expect(parse(text, exactly)).toEqual(parse(`${others}${SETTINGS}`, exactly));
});

test.each([
  `${PROJECT}[tool]\npytest.ini_options = { addopts = '-x' } # The same.\n`,
  `${PROJECT}readme = """\n[tool.pytest.ini_options]\n"""\n${SETTINGS}`,
])('a patch that leaves the settings as they are is kept whole: %j', (patched) => {
  expect(tested(`${PROJECT}${SETTINGS}`, patched)).toEqual({ text: patched, isRestored: false });
});

test('broken TOML stays broken, for pytest to refuse', () => {
  const patched = `${PROJECT}version = \n${SETTINGS}`;
  expect(tested(`${PROJECT}${SETTINGS}`, patched)).toEqual({ text: patched, isRestored: false });
});

test('an error in one of its sections hides no other setting', () => {
  const patched = `${PROJECT}[tool]\npytest.ini_options.addopts = "--co"\n[tool.pytest.other]\nbroken = \n`;
  expect(tested(PROJECT, patched)).toEqual({ text: PROJECT, isRestored: true });
});

test('a file that is nested too deeply to write is restored whole', () => {
  expect(tested(PROJECT, `${'a.'.repeat(20_000)}a = 1\n${SETTINGS}`)).toEqual({ text: PROJECT, isRestored: true });
});

test('setup.cfg gets its sections back', () => {
  const { text } = tested(
    '[metadata]\nname = a\n',
    '[metadata]\nname = b\n[tool:pytest]\naddopts = --co\n',
    'setup.cfg',
  );
  expect(text).toBe('[metadata]\nname = b\n');
});
