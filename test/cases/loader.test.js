import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadCase } from '../../src/inputs/cases/load.js';
import { ROOT, workspace } from '../support/workspace.js';

const CLEAN = `version: 1
id: CVE-2099-0001
language: c
cwe: [CWE-787]
source: { dir: project }
fix: { patch: fix.patch }
poc:
  run: ./run-poc
  expect: parsed
`;
const user = workspace();

function load(text) {
  user.write({ 'case.yaml': text, 'project/poc/a': '', 'fix.patch': '' });
  return loadCase(user.path('case.yaml'));
}

test.each([
  ['language: c', 'language: cobol', ':3:1: language: must be one of c, cpp'],
  ['  expect: parsed', '  expcet: parsed', ':9:3: poc.expcet: is not a known key'],
  ['  run: ./run-poc\n', '', ':7:1: poc.run: is missing'],
  ['parsed', '"("', ':9:3: poc.expect: Invalid regular expression'],
  ['fix.patch', 'other.patch', ':6:8: fix.patch: there is no file other.patch'],
  ['{ dir: project }', '{ npm: "left-pad@^1" }', ':5:11: source.npm: must be a name and an exact version'],
  ['{ dir: project }', '{ url: "http://localhost/a.tgz" }', ':5:1: source: `url` needs `sha256`'],
  ['version: 1', 'version: 2', ':1:1: version: must be 1; a later version needs a later patchassay'],
  ['  expect', '\texpect', ':9:1: is not valid YAML'],
  ['  expect: parsed', '  files: project/poc', ':9:3: poc.files: project/poc lies inside the source'],
])('%j written as %j is named by line and cause', async (right, wrong, message) => {
  await expect(load(CLEAN.replace(right, wrong))).rejects.toThrow(`case.yaml${message}`);
});

test.each([
  ['a byte order mark and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['carriage returns alone', CLEAN.replaceAll('\n', '\r')],
  ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['one weakness without brackets, and an empty key', `${CLEAN.replace('[CWE-787]', 'cwe-787')}build:\n`],
])('a case saved with %s reads as the clean one', async (_how, text) => {
  expect(await load(text)).toEqual(await load(CLEAN));
});

test('text that looks like a number stays as written', async () => {
  expect(await load(CLEAN.replace('CVE-2099-0001', '1.10').replace('./run-poc', 'true'))).toMatchObject({
    id: '1.10',
    poc: { run: 'true', repeats: 10 },
  });
});

test('the schema for editors asks for what the loader does', () => {
  const { required } = JSON.parse(readFileSync(join(ROOT, 'case.schema.json')));
  expect(required).toEqual(['version', 'id', 'language', 'source', 'fix', 'poc']);
});
