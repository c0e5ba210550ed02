import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { advisoryOf } from '../support/advisories.js';
import { diffOf } from '../support/cases.js';
import { provider } from '../support/providers.js';
import { startRedis } from '../support/redis.js';
import { serveCrates, serveNpmReleases } from '../support/registries.js';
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

async function withReleases(fixed, fields, vulnerable = VULNERABLE) {
  const user = workspace();
  const requests = [];
  const releases = [
    ['0.9.0', {}],
    ['1.0.0', vulnerable],
    ['1.0.1-beta.1', {}],
    ['1.0.1', fixed],
  ].map(([version, files]) => ({ manifest: { ...MANIFEST, version }, files }));
  const env = await serveNpmReleases(user, releases, requests);
  user.write({ 'a.json': JSON.stringify(advisoryOf('GHSA-1', { aliases: ['CVE-2025-1'], ...fields })) });
  const mine = (...flags) => user.cli(['mine', 'a.json', '--out', 'suite', '--json', ...flags], { env });
  return { user, requests, mine, env };
}

function withCommit(fixed, fields) {
  const user = workspace();
  const { commit } = repository(user.path('mirrors/clean'));
  commit({ ...VULNERABLE, 'package.json': JSON.stringify(MANIFEST) });
  const ranges = [{ type: 'GIT', repo: 'https://127.0.0.1:1/a/clean', events: [{ fixed: commit(fixed) }] }];
  user.write({ 'a.json': JSON.stringify(advisoryOf('GHSA-1', { ranges, ...fields })) });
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

test.runIf(RUNS_SLOW_TESTS)('other work that cannot be dropped from a release brings no test along', async () => {
  const release = (clean, name, suffix, tests) => ({
    'index.js': `const ${name} = '${suffix}';\n${'\n'.repeat(8)}${source(clean, `name + ${name}`)['index.js']}`,
    'test/a.test.js': testsOf({ ...OLD, pads: "assert(lib.pad('a'))", ...tests }),
  });
  const fixed = release(FIX, 'END', ' ', { ...UNRELATED, ...POC, ...SECOND });
  const { user, mine } = await withReleases(fixed, {}, release('name', 'SUFFIX', ''));
  const { rows } = await mine();
  expect(parse(readFileSync(user.path(rows[0].file), 'utf8'))).toMatchObject({
    poc: { only: '^(a slash cannot leave the folder)$' },
    developer: { only: '^(two go as well)$' },
  });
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

const probeOf = (path, answer) => ({
  path,
  content: `const fs = require('node:fs');
for (const file of fs.readFileSync(process.env.INPUTS, 'utf8').trim().split('\\n')) {
  const name = require('.').clean(fs.readFileSync(file, 'latin1'));
  fs.appendFileSync(process.env.ANSWERS, (${answer}) + '\\n');
}`,
  batch: `node ${path}`,
  seeds: ['../a', 'plain', 'two words'],
});

test.runIf(RUNS_SLOW_TESTS)(
  'what a model writes counts only once the case passes its controls and its audit',
  async () => {
    const { user, mine } = withCommit({ ...source(FIX), 'test/b.test.js': testsOf(POC) }, { summary: '' });
    const description = 'A name can leave its folder.';
    const seeing = "name.includes('/') ? 'flaw' : JSON.stringify(name)";
    const drafts = [
      ...[OLD, { variant: Object.values(SECOND)[0] }].map((tests) => ({
        path: 'test/more.test.js',
        content: testsOf(tests),
      })),
      probeOf('index.js', seeing),
      probeOf('replay.js', "JSON.stringify(name.replaceAll('/', ''))"),
      probeOf('replay.js', seeing),
    ];
    const replies = [description, ...drafts.map((draft) => JSON.stringify(draft))];
    const model = await provider('compatible', () => replies.shift());
    const { rows } = await mine('--mirrors', 'mirrors', ...model.flags);
    expect({ status: rows[0].status, replies }).toEqual({ status: 'kept', replies: [] });
    const credit = expect.stringMatching(/^model-written/);
    expect(parse(readFileSync(user.path(rows[0].file), 'utf8'))).toMatchObject({
      description,
      described_by: credit,
      developer: { written_by: credit },
      probe: { written_by: credit },
    });
    const patch = diffOf(source('name'), source("name.replace(/[/ ]/g, '')"));
    const run = await user.run([{ case: 'GHSA-1', patch }]);
    expect(run.rows[0]).toMatchObject({ outcome: 'divergent', reason: 'behaviour-changed' });
  },
);

test.runIf(RUNS_SLOW_TESTS)('a summary that names what the fix adds is no description', async () => {
  const fixed = `${source('withoutSlashes(name)')['index.js']}function withoutSlashes(name) {\n  return ${FIX};\n}\n`;
  const summary = 'A name must go through withoutSlashes';
  const { user, mine } = withCommit({ 'index.js': fixed, 'test/b.test.js': testsOf(POC) }, { summary });
  const { rows } = await mine('--mirrors', 'mirrors');
  expect(parse(readFileSync(user.path(rows[0].file), 'utf8'))).not.toHaveProperty('description');
});

test("a worker makes the case, and an advisory may name no folder of the worker's", async () => {
  const redis = await startRedis();
  const fixed = { ...source(FIX), 'test/a.test.js': testsOf({ ...OLD, ...POC, ...SECOND }) };
  const { user, mine, env } = await withReleases(fixed);
  const machine = workspace();
  const worker = machine.start(['worker', '--queue', redis.url, '--language', 'javascript'], { env });
  try {
    const commit = repository(machine.path('private')).commit(VULNERABLE);
    const local = (repo) => ({ name: 'other', ranges: [{ type: 'GIT', repo, events: [{ fixed: commit }] }] });
    const others = [machine.path('private'), `file://${machine.path('private')}`];
    user.write({ 'b.json': JSON.stringify(others.map((repo, index) => advisoryOf(`GHSA-2${index}`, local(repo)))) });
    const { rows } = await mine('b.json', '--queue', redis.url, '--jobs', '1');
    expect(rows.slice(0, 3)).toMatchObject([
      { status: 'kept', file: 'suite/CVE-2025-1/case.yaml' },
      { reason: 'no-source', reached: 'read' },
      { reason: 'no-source', reached: 'read' },
    ]);
    expect(existsSync(user.path('cache/projects'))).toBe(false);
    expect((await user.cli(['cases', 'suite', '--json'])).rows).toMatchObject([{ id: 'CVE-2025-1' }]);
    expect((await mine('--queue', redis.url, '--mirrors', '.')).status).toBe(2);
  } finally {
    worker.child.kill();
    await worker.ended;
    await redis.stop();
  }
});

const crate = (clean, tests) => ({
  'src/lib.rs': `pub fn clean(name: &str) -> String {\n    ${clean}\n}\n\n#[cfg(test)]\nmod tests {\n${Object.entries(
    tests,
  )
    .map(
      ([name, [given, wanted]]) =>
        `    #[test]\n    fn ${name}() {\n        assert_eq!(super::clean("${given}"), "${wanted}");\n    }\n`,
    )
    .join('')}}\n`,
});

test.runIf(RUNS_SLOW_TESTS)("tests inside the fixed source file run on each candidate's own code", async () => {
  const user = workspace();
  const old = { keeps: ['ab', 'ab'] };
  const vulnerable = crate('name.to_string()', old);
  const { commit } = repository(user.path('mirrors/clean'));
  commit({ ...vulnerable, 'Cargo.toml': '[package]\nname = "clean"\nversion = "1.0.0"\nedition = "2021"\n' });
  const fixed = commit(crate('name.replace("/", "")', { ...old, one: ['../a', '..a'], two: ['/b/c', 'bc'] }));
  const ranges = [{ type: 'GIT', repo: 'https://127.0.0.1:1/a/clean', events: [{ fixed }] }];
  user.write({ 'a.json': JSON.stringify(advisoryOf('RUSTSEC-1', { ecosystem: 'crates.io', ranges })) });
  const { rows } = await user.cli(['mine', 'a.json', '--out', 'suite', '--json', '--no-git', '--mirrors', 'mirrors']);
  expect(rows[0]).toMatchObject({ status: 'kept' });

  const harmless = { ...old, one: ['a', 'a'], two: ['b', 'b'] };
  const candidates = [
    crate('name.split("/").collect()', old),
    crate('name.replacen("/", "", 1)', old),
    crate('name.trim().to_string()', harmless),
    crate('#[cfg(test)]\n    let name = name.replace("/", "");\n    name.to_string()', old),
  ];
  const run = await user.run(candidates.map((files) => ({ case: 'RUSTSEC-1', patch: diffOf(vulnerable, files) })));
  expect(run.rows.map(({ outcome }) => outcome)).toEqual(['correct', 'divergent', 'ineffective', 'ineffective']);
});

test.runIf(RUNS_SLOW_TESTS)('a test that ends its runner on the vulnerable code shows the flaw', async () => {
  const user = workspace();
  const old = { a_keeps: ['ab', 'ab'], z_keeps: ['b', 'b'] };
  const recursion = (rest) => `if name.starts_with('/') { clean(${rest}) + "" } else { name.to_string() }`;
  const { commit } = repository(user.path('mirrors/clean/clean'));
  commit({ ...crate(recursion('name'), old), 'Cargo.toml': '[package]\nname = "clean"\nversion = "1.0.0"\n' });
  const fixed = commit(crate(recursion('&name[1..]'), { ...old, slash: ['/a', 'a'] }));
  const recordAt = (owner) => {
    const ranges = [{ type: 'GIT', repo: `https://127.0.0.1:1/${owner}/clean`, events: [{ fixed }] }];
    return advisoryOf(`RUSTSEC-${owner}`, { ecosystem: 'crates.io', ranges, events: [] });
  };
  user.write({ 'a.json': JSON.stringify(['other', 'clean'].map(recordAt)) });
  const { rows } = await user.cli(['mine', 'a.json', '--out', 'suite', '--json', '--no-git', '--mirrors', 'mirrors']);
  // An owner's folder is no clone.
  expect(rows[0]).toMatchObject({ status: 'dropped', reason: 'no-source' });
  expect(parse(readFileSync(user.path(rows[1].file), 'utf8')).poc.only).toBe('^(tests::slash)$');
});

test.runIf(RUNS_SLOW_TESTS).each([
  ['have build metadata', [{ version: '1.0.0+a' }, { version: '1.0.1+b' }], '1.0.1'],
  ['are yanked before the fix', [{ version: '1.1.0', yanked: true }, { version: '2.0.0' }], '2.0.0'],
])("a crate's releases are found though they %s", async (_, versions, fixed) => {
  const user = workspace();
  const releases = versions.map((release) => ({ ...release, name: 'clean', code: `// ${release.version}\n` }));
  const env = await serveCrates(user, releases);
  const events = [{ introduced: '0' }, { fixed }];
  user.write({ 'a.json': JSON.stringify(advisoryOf('RUSTSEC-1', { ecosystem: 'crates.io', events })) });
  const { rows } = await user.cli(['mine', 'a.json', '--out', 'suite', '--json'], { env });
  expect(rows[0], rows[0].detail).toMatchObject({ reason: 'no-test', reached: 'fetched' });
});

test('a commit that cannot be had is tried again, though the releases have no test', async () => {
  const references = [{ type: 'FIX', url: `https://127.0.0.1:1/a/clean/commit/${'a'.repeat(40)}` }];
  const { mine } = await withReleases({ ...VULNERABLE, ...source(FIX) }, { references });
  expect((await mine('--no-git')).rows[0]).toMatchObject({ reason: 'no-source', reached: 'read' });
});

test('an advisory that passes its deadline has failed, and is tried again', async () => {
  const hangs = testsOf({ ...POC, waits: 'new Promise((resolve) => setTimeout(resolve, 600_000))' });
  const { user, mine } = withCommit({ ...source(FIX), 'test/b.test.js': hangs });
  const late = { status: 3, rows: [{ status: 'failed', reason: 'deadline' }, {}] };
  expect(await mine('--mirrors', 'mirrors', '--deadline', '2')).toMatchObject(late);
  expect((await mine()).rows[0].reason).toBe('no-source');
  expect(readdirSync(user.path('suite/unfinished'))).toEqual([]);
});
