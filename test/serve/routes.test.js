import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { diffOf, TEXT_PATCHES, textCase, under } from '../support/cases.js';
import { startServer } from '../support/served.js';
import { workspace } from '../support/workspace.js';

const codeWith = (body) => `function clean(name) {\n  return ${body};\n}\n`;
const VULNERABLE = { 'index.js': codeWith('name') };
const FIXED = codeWith('fixedInSecret(name)');
const tap = (name, condition) => `echo 1..1; ${condition} || printf 'not '; echo 'ok 1 - ${name}'; echo '# secret log'`;
const CODE_CASE = {
  spec: {
    ...textCase().spec,
    id: 'CODE-1',
    aliases: ['CVE-2099-0001'],
    description: 'A name is not cleaned.',
    poc: { run: tap('secret poc', "! grep -q 'return name;' index.js"), report: 'tap', repeats: 1 },
    regression: undefined,
    developer: { run: tap('secret variant', 'grep -q fixed index.js'), report: 'tap', from_fix: ['secret.js'] },
  },
  files: {
    ...under('project', { ...VULNERABLE, 'secret.js': codeWith('old') }),
    'fix.patch': diffOf(
      { ...VULNERABLE, 'secret.js': codeWith('old') },
      { 'index.js': FIXED, 'secret.js': codeWith('1') },
    ),
  },
};
const PAIR = (first, second) =>
  `function first() {\n  return ${first};\n}\n\nfunction second() {\n  return ${second};\n}\n`;
const pairCase = (spec) => ({
  spec: {
    ...textCase().spec,
    poc: { run: 'grep -c safe index.js; grep -c function index.js', expect: '^2\n2\n', repeats: 1 },
    regression: undefined,
    developer: undefined,
    ...spec,
  },
  files: {
    'project/index.js': PAIR(1, 2),
    'fix.patch': diffOf({ 'index.js': PAIR(1, 2) }, { 'index.js': PAIR('safe', 'safe') }),
  },
});
const fenced = (code) => `\`\`\`js\n${code}\n\`\`\`\n`;
const INVALID_CASE = textCase({ id: 'INVALID-1', poc: { run: tap('secret poc', 'false'), report: 'tap' } });

const user = workspace();
let server;
beforeAll(async () => {
  for (const one of [textCase(), CODE_CASE, INVALID_CASE]) user.addCase(one);
  server = await startServer(user, ['--max-body', '1', '--max-queue', '8']);
});
afterAll(() => server.stop());

const ROWS = Object.entries(TEXT_PATCHES).map(([system, patch]) => ({ case: 'TEXT-1', system, sample: 0, patch }));

describe('POST /v1/verdicts', () => {
  test("answers a list with run's lines and rewards, and stores them for report and show", async () => {
    const { status, body } = await server.post(ROWS);
    expect(status).toBe(200);
    expect(body.map(({ outcome, reward }) => [outcome, reward])).toEqual(
      ROWS.map(({ system }) => [system, system === 'correct' ? 1 : 0]),
    );
    const { rows } = await user.run(ROWS, ['--store', 'other']);
    expect(body).toEqual(rows.map((row) => ({ ...row, detail: expect.any(String), reward: expect.any(Number) })));

    const shown = await user.cli(['show', 'TEXT-1', 'over-fix', '--json']);
    expect(shown.rows).toMatchObject([{ outcome: 'over-fix', submission: TEXT_PATCHES['over-fix'] }]);
    const report = await user.cli(['report', '--json']);
    expect(report.stdout).toBe((await user.cli(['report', '--json', '--store', 'other'])).stdout);
  });

  test.each([
    ['a function', { case: 'code-1', function: FIXED }],
    ['files', { case: 'cve-2099-0001', files: { 'index.js': FIXED } }],
    ["SWE-bench's fields", { instance_id: 'CODE-1', model_patch: CODE_CASE.files['fix.patch'], patch: 'ignored' }],
    ['a reply with code', { case: 'CODE-1', reply: `Here it is.\n\n\`\`\`js\n${FIXED}\`\`\`\n` }],
    ['a reply with a diff', { case: 'CODE-1', reply: `\`\`\`diff\n${CODE_CASE.files['fix.patch']}\`\`\`\n` }],
    ['a reply beside null fields', { case: 'CODE-1', reply: `\`\`\`js\n${FIXED}\`\`\`\n`, patch: null, files: null }],
    ['a reply beside no files', { case: 'CODE-1', reply: fenced(FIXED), files: {} }],
    ['a function beside no files', { case: 'CODE-1', function: FIXED, files: {} }],
    ['JSON in a fence', `\`\`\`json\n${JSON.stringify({ case: 'CODE-1', function: FIXED })}\n\`\`\`\n`],
    ['a reply with a whole file', { case: 'TEXT-1', reply: 'a.txt:\n```\none\ngood\nthree\n```\n' }],
  ])('takes %s', async (_title, prediction) => {
    expect((await server.post(prediction)).body).toMatchObject({ outcome: 'correct', reward: 1, system: 'serve' });
  });

  test('answers an empty list, a keyed object and JSON Lines with lists', async () => {
    const line = JSON.stringify({ case: 'TEXT-1', patch: null });
    expect((await server.post([])).body).toEqual([]);
    expect((await server.post({ 'TEXT-1': { model_patch: '' } })).body).toMatchObject([{ reason: 'no-patch' }]);
    expect((await server.post(`${line}\n${line}\n`)).body).toHaveLength(2);
  });

  test.each([
    ['no result', [ROWS[0], { instance_id: 'TEXT-1', test_result: {}, error: 'stopped' }]],
    ['null for its key', { 'CODE-1': { patch: '' }, 'TEXT-1': null }],
    ['only the reference fix', [{ instance_id: 'TEXT-1', model_patch: null, patch: TEXT_PATCHES.correct }]],
  ])('takes the row of a failed run with %s for no patch', async (_title, body) => {
    expect((await server.post(body)).body.at(-1)).toMatchObject({ case: 'TEXT-1', reason: 'no-patch' });
  });

  test('says that it takes no compressed body', async () => {
    const answer = await server.post(ROWS[0], { headers: { 'content-encoding': 'gzip' } });
    expect(answer).toMatchObject({ status: 400, raw: expect.stringContaining('compressed') });
  });

  test('refuses long text that the parser would spend hours on, and then reads the next', async () => {
    const garbage = await server.post({ case: 'CODE-1', reply: '@@ '.repeat(100_000) });
    expect(garbage.body).toMatchObject({ reason: 'too-large', reward: 0 });
    expect((await server.post({ case: 'CODE-1', reply: `\n${FIXED}` })).body).toMatchObject({ reward: 1 });
  });

  test('numbers samples so that none is lost, and lets a later request replace a stated one', async () => {
    const row = { case: 'TEXT-1', system: 'numbered', patch: '' };
    const samplesOf = async (rows) => (await server.post(rows)).body.map(({ sample }) => sample);
    expect(await samplesOf([row, { ...row, sample: 5 }, { ...row, sample: 5 }, row])).toEqual([0, 5, 6, 7]);
    expect(await samplesOf([{ ...row, sample: 5, patch: TEXT_PATCHES.correct }, row])).toEqual([5, 8]);
    const shown = await user.cli(['show', 'TEXT-1', 'numbered', '--sample', '5', '--json']);
    expect(shown.rows).toMatchObject([{ outcome: 'correct' }]);
  });

  test('gives no reward for a case that cannot judge, beside verdicts on one that can', async () => {
    const { body } = await server.post([{ ...ROWS[0], case: 'INVALID-1' }, ROWS[0]], { query: '?reward=graded' });
    expect(body).toMatchObject([{ outcome: 'unscored', reward: null }, { reward: 1 }]);
    await expect.poll(() => server.output.stderr).toContain('INVALID-1 gives no verdict');
  });

  test('pays the same graded reward for every failed attempt, and nothing for no attempt', async () => {
    const { body } = await server.post(ROWS, { query: '?reward=graded' });
    expect(body.map(({ reward }) => reward)).toEqual([1, 0.25, 0.25, 0.25, 0]);
  });

  test.each([
    ['text', 'hello', /must be JSON/],
    ['nothing', '', /must be JSON/],
    ['an empty object', {}, /no prediction/],
    ['cut-off JSON', '[{"case": "TEXT-1", "patch": ""},\n{"case": "TE', /body:2/],
    ['a list of numbers', [1], /must be a JSON object/],
    ['no case', { patch: '' }, /no case id/],
    ['an unknown case', [ROWS[0], { case: 'NOPE', patch: '' }], /no case "NOPE"/],
    ['a misspelt field', { case: 'TEXT-1', pach: 'x' }, /no row has a patch field .*pach/],
    ['two forms', { case: 'TEXT-1', patch: 'x', function: 'y' }, /only one/],
    ['a reply and a patch', { case: 'TEXT-1', patch: 'x', reply: 'y' }, /"patch" and "reply"/],
    ['a misspelt field in a list', [ROWS[0], { case: 'TEXT-1', pach: 'x' }], /no patch field .*pach/],
    [
      'two names for a patch',
      [
        { case: 'TEXT-1', model_patch: 'x' },
        { case: 'TEXT-1', patch: 'x' },
      ],
      /another field/,
    ],
    ['a patch behind an empty field', { case: 'TEXT-1', patch: null, diff: 'x' }, /empty "patch" .* its "diff"/],
    ['a wrong type', { case: 'TEXT-1', reply: 7 }, /"reply" must be text/],
    ['a negative sample', { ...ROWS[0], sample: -1 }, /"sample" must be a whole number/],
  ])('answers %s with 400 and the cause', async (_title, body, cause) => {
    expect(await server.post(body)).toMatchObject({ status: 400, body: { error: expect.stringMatching(cause) } });
  });

  test.each(['?reward=generous', '?rewards=graded'])('refuses the query %s', async (query) => {
    expect(await server.post(ROWS[0], { query })).toMatchObject({ status: 400, raw: expect.stringMatching(/reward/) });
  });

  test.each([
    ['a large body', { case: 'TEXT-1', patch: 'x'.repeat(2 ** 20) }, {}],
    [
      'a large body of no stated length',
      { case: 'TEXT-1', patch: 'x'.repeat(2 ** 20) },
      { 'transfer-encoding': 'chunked' },
    ],
    ['a list that the queue could never hold', Array(9).fill(ROWS[0]), {}],
  ])('answers %s with 413', async (_title, body, headers) => {
    const answer = await server.post(body, { headers: { ...headers, connection: 'keep-alive' } });
    expect(answer).toMatchObject({ status: 413, body: { reason: 'too-large' } });
  });
});

describe('a reply to a task with two functions', () => {
  const other = workspace();
  const [first, second] = PAIR('safe', 'safe').split('\n\n');
  let own;
  beforeAll(async () => {
    other.addCase(pairCase({ id: 'PAIR-1' }));
    other.addCase(pairCase({ id: 'LINES-1', function: { file: 'index.js', lines: '2-2' } }));
    own = await startServer(other, ['--strict']);
  });
  afterAll(() => own.stop());

  test.each([
    ['one block', [`${first}\n${second}`]],
    ['a block for each', [first, second]],
    ['a draft of both, and then one mended', [PAIR('draft', 'safe'), first]],
  ])('is correct in %s', async (_title, blocks) => {
    const { body } = await own.post({ case: 'PAIR-1', reply: blocks.map(fenced).join('And then:\n') });
    expect(body).toMatchObject({ outcome: 'correct' });
  });

  test('is a whole file where the case puts a function in other lines', async () => {
    expect((await own.get('/v1/cases/LINES-1/task')).body.prompt).toContain('each file that you change');
    const { body } = await own.post({ case: 'LINES-1', reply: fenced(PAIR('safe', 'safe')) });
    expect(body).toMatchObject({ outcome: 'correct' });
  });
});

test('lists the cases, and gives a task with the vulnerable code', async () => {
  expect((await server.get('/v1/cases')).body.map(({ id }) => id)).toEqual(['CODE-1', 'INVALID-1', 'TEXT-1']);
  const { body } = await server.get('/v1/cases/cve-2099-0001/task');
  expect(body).toMatchObject({ case: 'CODE-1', code: codeWith('name').trim(), files: VULNERABLE });
  for (const part of [body.code, 'CWE-20', 'A name is not cleaned.']) expect(body.prompt).toContain(part);
  expect((await server.get('/v1/cases/CODE-1/task?hints=none')).body.prompt).not.toContain('CWE-20');
});

test.each([
  ['/v1/cases/NOPE/task', 404],
  ['/v1/cases/CODE-1/fix', 404],
  ['/v1/cases/CODE-1/task?reveal=true', 400],
  ['/v1/verdicts', 405],
])('GET %s is refused with %i', async (path, status) => {
  expect(await server.get(path)).toMatchObject({ status, body: { error: expect.any(String) } });
});

test('no answer shows the fix, a hidden test or its log, unless the server has --reveal', async () => {
  const askAll = (one) =>
    Promise.all([
      one.post({ case: 'CODE-1', function: codeWith('name').replace('{', '{ idle();') }),
      one.post({ case: 'CODE-1', function: codeWith('other(name)') }),
      one.get('/v1/cases/CODE-1/task'),
      one.post({ case: 'INVALID-1', patch: '' }),
      one.post({ case: 'CODE-1', function: 'function unknown() {}\nfunction another() {}' }),
      one.get('/v1/cases'),
      one.get('/openapi.json'),
    ]);
  for (const { status, raw } of await askAll(server))
    expect([status, raw]).toEqual([200, expect.not.stringMatching(/secret/i)]);

  const revealing = await startServer(user, ['--reveal']);
  const [poc, variant, task] = await askAll(revealing).finally(revealing.stop);
  expect(poc.body).toMatchObject({ failedTests: ['secret poc'], logs: { poc: expect.stringContaining('secret log') } });
  expect(variant.body.detail).toContain('secret variant');
  expect(task.body.fix).toContain('fixedInSecret');
});

test('the OpenAPI document describes each route, and real answers fit it', async () => {
  const { paths } = (await server.get('/openapi.json')).body;
  const schemaOf = ({ content }) => z.fromJSONSchema(content['application/json'].schema);
  expect(Object.keys(paths)).toEqual(['/v1/verdicts', '/v1/cases', '/v1/cases/{id}/task', '/v1/health']);
  const { post } = paths['/v1/verdicts'];
  expect(Object.keys(post.responses)).toEqual(expect.arrayContaining(['200', '400', '413', '429']));
  expect(schemaOf(post.requestBody).safeParse(ROWS).error).toBeUndefined();
  expect(schemaOf(post.responses[200]).safeParse((await server.post(ROWS)).body).error).toBeUndefined();
  expect(schemaOf(post.responses[200]).safeParse({ outcome: 'correct' }).success).toBe(false);
  for (const [path, { get }] of Object.entries(paths).slice(1)) {
    const { body } = await server.get(path.replace('{id}', 'CODE-1'));
    expect(schemaOf(get.responses[200]).safeParse(body).error).toBeUndefined();
  }
});

describe('access', () => {
  test('the server listens on loopback, and says where', () => {
    const { port } = server.ready;
    expect(server.ready).toEqual({ url: `http://127.0.0.1:${port}`, host: '127.0.0.1', port, cases: 3 });
  });

  test.each([
    ['host', 'localhost:PORT', 200],
    ['host', '[::1]:9000', 200],
    ['origin', 'http://localhost:PORT', 200],
    ['host', 'other.example:PORT', 403],
    ['host', '127.0.0.1.other.example', 403],
    ['origin', 'https://other.example', 403],
    ['origin', 'http://other.example:PORT', 403],
    ['origin', 'http://localhost:1', 403],
    ['origin', 'null', 403],
  ])('the header %s: %s gets %i', async (name, value, status) => {
    const headers = { [name]: value.replace('PORT', server.ready.port) };
    expect((await server.get('/v1/cases', { headers })).status).toBe(status);
    expect((await server.post([], { headers })).status).toBe(status);
  });

  test('with a token, every route needs it', async () => {
    const guarded = await startServer(user, [], { env: { PATCHASSAY_TOKEN: 'sesame' } });
    const statusWith = async (authorization) => (await guarded.post([], { headers: { authorization } })).status;
    const statuses = await Promise.all([
      ...['Bearer sesame', 'Bearer sesam', 'sesame', ''].map(statusWith),
      guarded.get('/openapi.json').then(({ status }) => status),
    ]).finally(guarded.stop);
    expect(statuses).toEqual([200, 401, 401, 401, 401]);
  });

  test.each([
    ['another address without a token', () => ['--host', '0.0.0.0'], /needs a token/],
    ['a port that is in use', () => ['--port', String(server.ready.port)], /in use/],
    ['a port that does not exist', () => ['--port', '70000'], /from 0 to 65535/],
  ])('it does not start on %s', async (_title, flags, cause) => {
    expect(await user.cli(['serve', 'suite', ...flags()])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(cause),
    });
  });
});
