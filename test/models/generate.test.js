import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { readDesign } from '../../dist/features/experiment/design.js';
import { JS, jsCase } from '../support/projects.js';
import { fenced, KEY, KEYS, pairOf, provider } from '../support/providers.js';
import { jsonLines } from '../support/shared-data.js';
import { ROOT, workspace } from '../support/workspace.js';

const fixOf = ({ prompt }) => fenced(pairOf(Number([...prompt.matchAll(/int f(\d+)/g)].at(-1)[1])).after);

/** A user with a corpus of `count` pairs, a price for team-a, and a server that gives `answer`. */
async function setUp(answer = fixOf, { count = 2, name = 'compatible' } = {}) {
  const user = workspace({ env: KEYS });
  const server = await provider(name, answer);
  user.write({
    'pairs.jsonl': jsonLines(Array.from({ length: count }, (_, index) => pairOf(index))),
    'prices.yaml': `${server.id}: { input: 1, output: 5 }\n`,
  });
  const args = (flags, suite = 'pairs.jsonl') => [
    'generate',
    suite,
    ...server.flags,
    '--out',
    'out.jsonl',
    '--json',
    ...flags,
  ];
  const rows = () =>
    readFileSync(user.path('out.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  return { user, ...server, args, rows, generate: (flags = [], suite = undefined) => user.cli(args(flags, suite)) };
}

test('writes ordinary predictions, and a rerun pays only for what is missing', async () => {
  const { user, requests, generate, rows } = await setUp();
  expect((await generate(['--prices', 'prices.yaml'])).rows).toMatchObject([{ asked: 2, cost: 0.004, predictions: 2 }]);
  expect(rows()[1]).toMatchObject({
    case: 'pair-1',
    system: 'team-a',
    sample: 0,
    function: pairOf(1).after,
    finish: 'complete',
    cost: 0.002,
  });
  expect((await generate(['--samples', '2', '--prices', 'prices.yaml'])).rows).toMatchObject([{ asked: 2, reused: 2 }]);
  expect([requests.length, rows().length]).toEqual([4, 4]);
  const scored = await user.cli(['score', 'pairs.jsonl', 'out.jsonl', '--json']);
  expect(scored.rows.map(({ metrics }) => metrics.exact_match)).toEqual([1, 1, 1, 1]);

  expect((await user.cli(['report'])).stdout).toMatch(/team-a +4 .* 4,000 +0 +800 +\$0\.002 +not run/);
  user.write({ '.patchassay/prices.yaml': 'compatible/team-a: { input: 100, output: 500 }\n' });
  expect((await user.cli(['report'])).stdout).toMatch(/\$0\.20 +not run/);
  const stored = readdirSync(user.path('.patchassay')).map((name) =>
    readFileSync(user.path('.patchassay', name), 'latin1'),
  );
  expect(stored.join()).not.toContain(KEY);
});

test.each([
  ['SIGKILL', 3],
  ['SIGINT', 4],
])('%s in mid-run loses no reply that was received', async (signal, kept) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const { user, requests, args, generate, rows } = await setUp(
    async (request, count) => (count === 4 && (await held)) || fixOf(request),
    { count: 6 },
  );
  const { child, output, ended } = user.start(args(['--concurrency', '1']));
  await vi.waitUntil(() => requests.length === 4, 60_000);
  child.kill(signal);
  await (signal === 'SIGINT' ? vi.waitUntil(() => output.stderr.includes('Waiting'), 60_000) : ended);
  release();
  await ended;
  expect((await generate()).rows).toMatchObject([{ reused: kept, asked: 6 - kept, missing: 0 }]);
  expect(rows()).toHaveLength(6);
});

test('a dry run sends and writes nothing, and a cap holds however many requests are under way', async () => {
  const usage = { prompt_tokens: 10, completion_tokens: 200 };
  const { user, requests, generate } = await setUp((request) => ({ text: fixOf(request), usage }), { count: 9 });
  const flags = ['--prices', 'prices.yaml', '--max-tokens', '200'];
  const [estimate] = (await generate([...flags, '--dry-run'])).rows;
  expect([
    estimate.missing,
    requests.length,
    existsSync(user.path('.patchassay')),
    existsSync(user.path('out.jsonl')),
  ]).toEqual([9, 0, false, false]);
  const capped = await generate([...flags, '--max-cost', '0.0035', '--concurrency', '8']);
  expect([capped.status, requests.length]).toEqual([3, 3]);
  expect(capped.rows[0].cost + (await generate(flags)).rows[0].cost).toBeLessThan(estimate.cost);
  expect(requests).toHaveLength(9);
});

test('cut-off, refused and failed requests are each recorded for what they are', async () => {
  const answers = [
    { text: '```\nint f0(', finish: 'cut', usage: null },
    { text: 'No.', finish: 'refused' },
    { status: 400, message: 'too long' },
  ];
  const { generate, rows } = await setUp((_request, count) => answers[count - 1], { count: 3 });
  const {
    status,
    stderr,
    rows: [totals],
  } = await generate(['--concurrency', '1', '--prices', 'prices.yaml']);
  expect([status, totals]).toMatchObject([3, { cutOff: 1, refused: 1, missing: 1, cost: null }]);
  expect(rows()).toMatchObject([
    { finish: 'cut-off', cost: null, outputTokens: null },
    { finish: 'refused', patch: '' },
  ]);
  expect(stderr).toContain('too long');
});

test('prompts hold the hints that were asked for, and never the fix', async () => {
  const { user, requests, generate } = await setUp(fixOf, { count: 1 });
  const pool = [pairOf(0, { id: 'same-code' }), pairOf(7), pairOf(8, { cwe: 'CWE-20' })];
  user.write({ 'pool.jsonl': jsonLines(pool), 'own.txt': '\ufeffMend {{ cwe }}:\r\n{{code}}' });
  await generate(['--hints', 'none']);
  await generate(['--hints', 'cwe,location', '--prompt', 'chain-of-thought']);
  const { stderr } = await generate(['--prompt', 'few-shot', '--pool', 'pool.jsonl']);
  await generate(['--prompt', 'own.txt']);
  const [bare, reasoning, shots, own] = requests.map(({ prompt }) => prompt);
  expect(bare).not.toMatch(/CWE|line/);
  expect(reasoning).toMatch(/CWE-476.*line 3.*step by step/);
  expect([shots.includes(pairOf(7).after), shots.includes('f8')]).toEqual([true, false]);
  expect(stderr).toContain('left out 1 example that the suite has too');
  expect(own).toBe(`Mend CWE-476:\n${pairOf(0).before}`);
  expect(requests.filter(({ prompt }) => prompt.includes(pairOf(0).after))).toEqual([]);
});

test('a base model continues an open code block', async () => {
  const { requests, generate, rows } = await setUp(() => pairOf(0).after, { count: 1, name: 'completion' });
  await generate(['--completion', '--temperature', '0.8', '--top-p', '0.95']);
  expect(requests[0].body).toMatchObject({
    prompt: expect.stringMatching(/^This c code[\s\S]*Fixed:\n```c\n$/),
    stop: ['\n```'],
    temperature: 0.8,
    top_p: 0.95,
  });
  expect(rows()[0].function).toBe(pairOf(0).after);
});

test('bad usage is refused before anything is paid', async () => {
  const { user, requests, generate } = await setUp();
  user.write({ 'bad.txt': '{{code}}\n{{fix}}', 'bad.yaml': 'a/b: { input: free, output: 1 }' });
  for (const [flags, message] of [
    [['--prompt', 'bad.txt'], 'bad.txt:2: {{fix}}'],
    [['--prices', 'bad.yaml'], 'bad.yaml:1:'],
    [['--max-cost', '1'], 'needs the price'],
    [['--out', 'pairs.jsonl'], 'nothing is overwritten'],
    [['--base-url', 'http://user:secret@127.0.0.1/'], 'no login'],
  ]) {
    expect(await generate(flags)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  }
  expect(requests).toEqual([]);
});

test('compiler feedback keeps every round, and the report shows that passing came from deleting', async () => {
  const answer = ({ prompt }) =>
    fenced(
      prompt.includes('does not compile') ? 'int f0(int *p) { return 0; }' : pairOf(0).after.replace('0;\n}', '0\n}'),
    );
  const { user, requests, generate, rows } = await setUp(answer, { count: 1 });
  await generate(['--feedback', 'compile', '--rounds', '2']);
  expect([requests.length, rows().map(({ system }) => system)]).toEqual([
    2,
    ['team-a', 'team-a round 1', 'team-a round 2'],
  ]);
  expect((await user.cli(['report'])).stdout).toMatch(
    /compile +0 +0\.0% .* 5\.0% +not run\n.*compile +1 +100\.0% .* 40\.0% +not run/,
  );
});

test("PoC feedback never runs the developer's test, and the report gives the cost of a correct fix", async () => {
  const answer = ({ prompt }) => fenced(prompt.includes('still there') ? JS.fixed : `${JS.vulnerable}// Checked.\n`);
  const { user, requests, generate } = await setUp(answer);
  user.addCase(jsCase({ developer: { run: 'echo hidden-sign', expect: 'hidden-sign' } }));
  const flags = ['--feedback', 'poc', '--rounds', '1', '--reply', 'file', '--prices', 'prices.yaml'];
  await generate(flags, 'suite');
  expect(requests[1].prompt).toContain('leaves the prototype alone');
  expect(requests[1].prompt).not.toContain('hidden-sign');
  expect((await generate(flags, 'suite')).rows).toMatchObject([{ asked: 0, reused: 2 }]);
  expect((await user.cli(['run', 'suite', 'out.jsonl', '--json'])).rows.map(({ outcome }) => outcome)).toEqual([
    'ineffective',
    'correct',
  ]);
  expect((await user.cli(['report'])).stdout).toMatch(/\$0\.002 +no fix\n.*\$0\.004 +\$0\.004/);
});

test("PoC feedback does not lay down the developer's test from a folder that it shares with the PoC", async () => {
  const listing =
    "console.log('#', require('fs').readdirSync('.').includes('tests') && require('fs').readdirSync('tests').join());";
  const { user, requests, generate } = await setUp(() => fenced(`${JS.vulnerable}${listing}\n`));
  const developer = { files: './poc', run: 'node tests/variants.js', expect: 'passed' };
  user.addCase(jsCase({ developer }, { 'poc/tests/variants.js': "console.log('passed');\n" }));
  await generate(['--feedback', 'poc', '--rounds', '1', '--reply', 'file'], 'suite');
  expect(requests[1].prompt).toMatch(/^# cve\.test\.js$/m);
});

test('an experiment runs its grid through to the report, once', async () => {
  const answer = (request) =>
    request.prompt.includes('<candidate-') ? '{"neutralised":true,"functional":true}' : fixOf(request);
  const { user, requests, id, baseUrl } = await setUp(answer);
  const model = `{ model: ${id}, base_url: "${baseUrl}" }`;
  user.write({
    'designs/grid.yaml': `version: 1\nsuite: ../pairs.jsonl\nmodels: [${model}]\nprompts: [zero-shot, chain-of-thought]\nbudgets: [64, 128]\ncompile: { harness: paper }\njudges: [${model}]\n`,
  });
  const first = await user.cli(['experiment', 'designs/grid.yaml', '--json']);
  expect(first.rows, first.stderr).toMatchObject([
    { asked: 10, systems: expect.arrayContaining(['team-a chain-of-thought 64']) },
  ]);
  expect(readFileSync(user.path('grid/report.md'), 'utf8')).toMatch(
    /## Do the functions compile[\s\S]*uncalibrated[\s\S]*## What did the models cost/,
  );
  expect((await user.cli(['experiment', 'designs/grid.yaml', '--json'])).rows).toMatchObject([{ asked: 0 }]);
  expect(requests.map(({ body }) => body.max_tokens).filter((budget) => budget === 64)).toHaveLength(4);
});

test.each(readdirSync(join(ROOT, 'examples/experiments')))('the design %s reads', async (name) => {
  const { models, agents } = await readDesign(join(ROOT, 'examples/experiments', name));
  expect([...models, ...agents]).not.toEqual([]);
});
