import { existsSync } from 'node:fs';
import fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { parseAdvisory } from '../../dist/features/mine/osv.js';
import { readAdvisories } from '../../dist/features/mine/read-advisories.js';
import { relevanceTo } from '../../dist/features/mine/relevance.js';
import { screen } from '../../dist/features/mine/screening.js';
import { minimise } from '../../dist/lib/minimise.js';
import { previousPatch } from '../../dist/lib/versions.js';
import { advisoryOf } from '../support/advisories.js';
import { serveNpmReleases } from '../support/registries.js';
import { workspace } from '../support/workspace.js';

const screened = (records, options = {}) => screen(records.map(parseAdvisory), options);
const idsOf = (entries) => entries.map((entry) => entry.id ?? entry.advisory);

describe('reading', () => {
  test('files, folders and zip archives give the same records', async () => {
    const user = workspace();
    const text = JSON.stringify(advisoryOf('TEST-1'), null, 2);
    user.write({
      'one.json': `\ufeff${text.replaceAll('\n', '\r\n')}`,
      'wide.json': Buffer.from(`\ufeff${text}`, 'utf16le'),
      'query.json': `{"vulns": [${text}]}`,
      'folder/deep/one.yaml': text,
      'folder/.github/workflow.yml': 'on: push',
      'folder/README.md': 'Records.',
      'all.zip': Buffer.from(zipSync({ 'one.json': strToU8(text) })),
    });
    const paths = ['one.json', 'wide.json', 'query.json', 'folder', 'all.zip'].map((name) => user.path(name));
    expect(await readAdvisories(paths)).toEqual(paths.map(() => parseAdvisory(advisoryOf('TEST-1'))));
  });

  test('a version in YAML stays text', async () => {
    const user = workspace();
    const affected = '- package: {ecosystem: PyPI, name: a}\n  ranges: [{type: ECOSYSTEM, events: [{fixed: 2.10}]}]';
    user.write({ 'a.yaml': `id: TEST-1\nwithdrawn: null\naffected:\n${affected}\n` });
    const [advisory] = await readAdvisories([user.path('a.yaml')]);
    expect(advisory).toMatchObject({ isWithdrawn: false, packages: [{ fixes: [{ fixed: '2.10' }] }] });
  });

  test('the year 1 is no date, and a link names the fix', () => {
    const references = [
      { type: 'WEB', url: 'https://example.test/a/b/commit/1111111' },
      { type: 'FIX', url: 'https://example.test/a/b/-/commit/2222222#diff' },
    ];
    expect(parseAdvisory(advisoryOf('GO-1', { published: '0001-01-01T00:00:00Z', references }))).toMatchObject({
      disclosed: undefined,
      commits: [{ repository: 'https://example.test/a/b', commit: '2222222' }],
    });
  });

  test.each([
    ['a missing path', ['none.json'], 'none.json: no such file'],
    ['a folder without records', ['empty'], 'empty: holds no OSV record'],
    ['a damaged archive', ['bad.zip'], 'bad.zip: '],
    ['a wrong date', ['a.json', '--disclosed-after', 'May'], '--disclosed-after takes a day'],
    ['an unknown ecosystem', ['a.json', '--ecosystem', 'gems'], 'gems'],
  ])('%s is bad input, and makes no suite', async (_title, args, message) => {
    const user = workspace();
    user.write({ 'empty/README.md': '', 'bad.zip': 'text', 'a.json': JSON.stringify(advisoryOf('TEST-1')) });
    const mined = await user.cli(['mine', ...args, '--out', 'suite']);
    expect(mined).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
    expect(existsSync(user.path('suite'))).toBe(false);
  });
});

describe('screening', () => {
  test('each record that cannot make a case has its reason, and nothing is downloaded', async () => {
    const user = workspace();
    const requests = [];
    const env = await serveNpmReleases(user, [{ manifest: { name: 'clean', version: '1.0.0' }, files: {} }], requests);
    const other = (id, fields) => advisoryOf(id, { name: id.toLowerCase(), ...fields });
    const cases = [
      ['withdrawn', other('A-1', { withdrawn: '2025-01-01T00:00:00Z' })],
      ['unfixed', other('A-2', { events: [{ introduced: '0' }, { last_affected: '1.0.0' }] })],
      ['malicious', advisoryOf('MAL-2025-1')],
      ['malicious', advisoryOf('A-3', { name: 'Clean' })],
      ['malicious', other('A-4', { aliases: ['MAL-2025-2'] })],
      ['malicious', other('A-5', { database_specific: { cwe_ids: ['CWE-506'] } })],
      ['malicious', other('A-6', { details: 'Version 0.5 contained obfuscated,\nmalicious code.' })],
      ['malicious', other('A-7', { database_specific: { categories: ['malicious'] } })],
      ['other-ecosystem', other('A-8', { ecosystem: 'constructor' })],
      ['other-ecosystem', other('A-9', { ecosystem: 'Go', name: 'stdlib' })],
      ['malformed', advisoryOf('../outside')],
      ['malformed', { id: 'A-10', affected: 'all' }],
    ];
    user.write({ 'all/a.json': JSON.stringify(cases.map(([, record]) => record)), 'all/cut.json': '{"id": ' });
    const { status, rows } = await user.cli(['mine', 'all', '--out', 'suite', '--json'], { env });
    expect(rows.slice(0, -1).map(({ reason }) => reason)).toEqual([...cases.map(([reason]) => reason), 'malformed']);
    expect(rows.at(-2).advisory).toBe('all/cut.json');
    expect(rows.at(-1).funnel).toEqual({ read: 13, fetched: 0, built: 0, failingTest: 0, fair: 0, kept: 0 });
    expect({ status, requests }).toEqual({ status: 1, requests: [] });
  });

  test('a filter does not hide that a package is malicious', () => {
    const records = [advisoryOf('MAL-1', { published: '2020-01-01T00:00:00Z' }), advisoryOf('A-1')];
    expect(screened(records, { disclosedAfter: '2024-01-01' })).toMatchObject([{ reason: 'malicious' }]);
  });

  test('filters choose by ecosystem, weakness and date, and a flaw is tried once', () => {
    const records = [
      advisoryOf('A-1', { ecosystem: 'PyPI', aliases: ['CVE-2025-1'] }),
      advisoryOf('A-2', { database_specific: { cwe_ids: ['CWE-22'] }, aliases: ['CVE-2025-1'] }),
      advisoryOf('A-3', { published: '2025-03-02T00:00:00Z' }),
    ];
    expect(idsOf(screened(records, { ecosystems: ['pypi'] }))).toEqual(['A-1']);
    expect(idsOf(screened(records, { cwes: ['22'] }))).toEqual(['A-2']);
    expect(idsOf(screened(records, { disclosedAfter: '2025-03-01' }))).toEqual(['A-3']);
    expect(screened(records).map(({ reason }) => reason)).toEqual([undefined, 'duplicate', undefined]);
  });

  test('a larger draw holds the smaller, in any order of the files', () => {
    const records = Array.from({ length: 20 }, (_, index) => advisoryOf(`A-${index}`));
    const few = idsOf(screened(records, { limit: 3 }));
    expect(idsOf(screened(records.toReversed(), { limit: 8 })).slice(0, 3)).toEqual(few);
    expect(idsOf(screened(records, { limit: 3, seed: 2 }))).not.toEqual(few);
  });
});

test.each([
  ['TestParseURLTraversal', 2],
  ['test_cve_2025_1', 10],
  ['clean should use the value', 0],
])('%s shares %i words with its advisory', (title, count) => {
  const record = advisoryOf('A-1', { aliases: ['CVE-2025-1'], summary: 'The clean package allows traversals by URLs' });
  expect(relevanceTo(parseAdvisory(record))(title)).toBe(count);
});

test.each([
  ['v1.1.1', 'v1.1.0'],
  ['v2.10.3+incompatible', 'v2.10.2+incompatible'],
  ['v1.5.0', undefined],
  ['1.5.1-rc.1', undefined],
])('the patch release before %s is %s', (version, previous) => {
  expect(previousPatch(version)).toBe(previous);
});

test('minimising finds the needed items, and what it keeps when cut short still holds them', () => {
  const items = Array.from({ length: 24 }, (_, index) => index);
  const property = fc.asyncProperty(fc.subarray(items, { minLength: 1 }), async (needed) => {
    const suffice = async (rest) => needed.every((item) => rest.includes(item));
    expect(await minimise(items, suffice, 100)).toEqual(needed);
    expect(await minimise(items, suffice, 3)).toEqual(expect.arrayContaining(needed));
  });
  return fc.assert(property, { seed: 1, numRuns: 50 });
});
