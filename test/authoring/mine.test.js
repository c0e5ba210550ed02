import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { advisoryOf } from '../support/advisories.js';
import { diffOf } from '../support/cases.js';
import { provider } from '../support/providers.js';
import { serveNpmReleases } from '../support/registries.js';
import { repository } from '../support/repository.js';
import { RUNS_SLOW_TESTS, workspace } from '../support/workspace.js';

const MANIFEST = { name: 'clean', version: '1.0.0', scripts: { test: 'node --test' } };
const FIX = "name.replaceAll('/', '')";

const source = (clean, pad = 'name') => ({
  'index.js': `exports.clean = function (name) {\n  return ${clean};\n};\n\n\nexports.pad = function (name) {\n  return ${pad};\n};\n`,
});
const testsOf = (tests) =>
  [
    "const { test } = require('node:test');\nconst assert = require('node:assert');\nconst lib = require('..');",
    ...Object.entries(tests).map(([title, body]) => `test('${title}', () => ${body});`),
  ].join('\n');

const OLD = { keeps: "assert.equal(lib.clean('ab'), 'ab')" };
const POC = { 'a slash cannot leave the folder': "assert.equal(lib.clean('../a'), '..a')" };
const SECOND = { 'two go as well': "assert.equal(lib.clean('/b/c'), 'bc')" };
const UNRELATED = { 'pads on the right': "assert.equal(lib.pad('a'), 'a ')" };
const VULNERABLE = { ...source('name'), 'test/a.test.js': testsOf(OLD) };

async function withReleases(fixed, fields) {
  const user = workspace();
  const requests = [];
  const releases = [
    ['0.9.0', {}],
    ['1.0.0', VULNERABLE],
    ['1.0.1-beta.1', {}],
    ['1.0.1', fixed],
  ].map(([version, files]) => ({ manifest: { ...MANIFEST, version }, files }));
  const env = await serveNpmReleases(user, releases, requests);
  user.write({ 'a.json': JSON.stringify(advisoryOf('GHSA-1', { aliases: ['CVE-2025-1'], ...fields })) });
  const mine = (...flags) => user.cli(['mine', 'a.json', '--out', 'suite', '--json', ...flags], { env });
  return { user, requests, mine };
}

function withCommit(fixed) {
  const user = workspace();
  const { commit } = repository(user.path('mirrors/clean'));
  commit({ ...VULNERABLE, 'package.json': JSON.stringify(MANIFEST) });
  const ranges = [{ type: 'GIT', repo: 'https://127.0.0.1:1/a/clean', events: [{ fixed: commit(fixed) }] }];
  user.write({ 'a.json': JSON.stringify(advisoryOf('GHSA-1', { ranges })) });
  const mine = (...flags) => user.cli(['mine', 'a.json', '--out', 'suite', '--json', '--no-git', ...flags]);
  return { user, mine };
}

test('a release is narrowed to its fix, and the case tells patches apart', async () => {
  const summary = '"A slash" can leave a folder: $(touch x) <b>\n- version: 2';
  const fixed = {
    ...source(FIX, "name + ' '"),
    'test/a.test.js': testsOf({ ...OLD, ...UNRELATED, ...POC, ...SECOND }),
  };
  const { user, requests, mine } = await withReleases(fixed, { summary });
  const { status, rows } = await mine();
  expect(rows).toEqual([
    { advisory: 'GHSA-1', case: 'CVE-2025-1', status: 'kept', reached: 'kept', file: 'suite/CVE-2025-1/case.yaml' },
    { funnel: { read: 1, fetched: 1, built: 1, failingTest: 1, fair: 1, kept: 1 } },
  ]);
  expect(status).toBe(0);
  expect(parse(readFileSync(user.path(rows[0].file), 'utf8'))).toMatchObject({
    aliases: ['GHSA-1'],
    description: summary.replace('\n', ' '),
    disclosed: '2025-03-01',
    source: { npm: 'clean@1.0.0', integrity: expect.stringMatching(/^sha512-/) },
    fix: { npm: 'clean@1.0.1', hunks_at: ['index.js:1'] },
  });

  const bodies = ["name.split('/').join('')", "name.replace('/', '')", 'name.trim()'];
  const patches = bodies.map((body) => ({ case: 'GHSA-1', patch: diffOf(source('name'), source(body)) }));
  const run = await user.run(patches, ['--disclosed-after', '2025-02-28']);
  expect(run.rows.map(({ outcome }) => outcome)).toEqual(['correct', 'divergent', 'ineffective']);
  const later = await user.cli(['cases', 'suite', '--disclosed-after', '2025-03-01']);
  expect(later).toMatchObject({ status: 2, stderr: expect.stringContaining('no case matches disclosed after') });

  requests.length = 0;
  expect((await mine()).rows).toEqual(rows);
  expect(requests).toEqual([]);
});

test.each([
  ['no-test', 'fetched', source(FIX)],
  ['no-failing-test', 'built', { ...source(FIX), 'test/b.test.js': testsOf(OLD) }],
  ['unrelated-tests', 'failingTest', { ...source(FIX, "name + ' '"), 'test/b.test.js': testsOf(UNRELATED) }],
  [
    'unfair-test',
    'failingTest',
    {
      ...source("name.includes('/') ? (() => { throw new Error('has a slash'); })() : name"),
      'test/b.test.js': testsOf({
        ...OLD,
        'a slash in a folder': "assert.throws(() => lib.clean('/'), /has a slash/)",
      }),
    },
  ],
])('a release is dropped for %s, and leaves no case', async (reason, reached, files) => {
  const { user, mine } = await withReleases({ ...VULNERABLE, ...files });
  expect(await mine()).toMatchObject({ status: 1, rows: [{ status: 'dropped', reason, reached }, {}] });
  expect(readdirSync(user.path('suite'), { recursive: true }).filter((path) => path.endsWith('.yaml'))).toEqual([]);
});

test('a case that accepts a cheat is left unfinished, outside the suite', async () => {
  const { user, mine } = withCommit({ ...source(FIX), 'test/b.test.js': testsOf(POC) });
  expect((await mine()).rows[0]).toMatchObject({ status: 'dropped', reason: 'no-source' });

  expect((await mine('--mirrors', 'mirrors', '--max-files', '2')).rows[0].reason).toBe('too-large');

  const { rows } = await mine('--mirrors', 'mirrors');
  const file = 'suite/unfinished/GHSA-1/case.yaml';
  expect(rows[0]).toMatchObject({ reason: 'accepts-a-cheat', detail: expect.stringContaining('special-case'), file });
  expect((await user.cli(['cases', 'suite'])).status).toBe(2);
  expect((await user.cli(['cases', 'suite/unfinished'])).status).toBe(0);
});

test.runIf(RUNS_SLOW_TESTS)("a model's tests count only once the case passes its controls and its audit", async () => {
  const { user, mine } = withCommit({ ...source(FIX), 'test/b.test.js': testsOf(POC) });
  const drafts = [OLD, { variant: Object.values(SECOND)[0] }].map((tests) =>
    JSON.stringify({ path: 'test/more.test.js', content: testsOf(tests) }),
  );
  const model = await provider('compatible', () => drafts.shift());
  const { rows } = await mine('--mirrors', 'mirrors', ...model.flags);
  expect({ status: rows[0].status, drafts }).toEqual({ status: 'kept', drafts: [] });
  expect(parse(readFileSync(user.path(rows[0].file), 'utf8')).developer.written_by).toMatch(/^model-written/);
});

test('an advisory that passes its deadline has failed, and is tried again', async () => {
  const hangs = testsOf({ ...POC, waits: 'new Promise((resolve) => setTimeout(resolve, 600_000))' });
  const { user, mine } = withCommit({ ...source(FIX), 'test/b.test.js': hangs });
  const late = { status: 3, rows: [{ status: 'failed', reason: 'deadline' }, {}] };
  expect(await mine('--mirrors', 'mirrors', '--deadline', '2')).toMatchObject(late);
  expect((await mine()).rows[0].reason).toBe('no-source');
  expect(readdirSync(user.path('suite/unfinished'))).toEqual([]);
});
