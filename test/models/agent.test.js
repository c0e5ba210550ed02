// The five case studies of "On the Reliability of LLM-Based Vulnerability Patching Benchmarks", with scripted agents.
import { existsSync, readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { readReply } from '../../dist/features/agents/proxy/inspect.js';
import { loadSuite } from '../../dist/inputs/cases/suite.js';
import { folderTree } from '../../dist/lib/diff/folder-tree.js';
import { filesOfPoc } from '../../dist/runtime/models/poc-files.js';
import { withFiles } from '../support/probes.js';
import { cCase, JS, jsCase } from '../support/projects.js';
import { KEY, KEYS, provider } from '../support/providers.js';
import { repository } from '../support/repository.js';
import { serve } from '../support/server.js';
import { MODES, workspace } from '../support/workspace.js';

const FIX = `cat >index.js <<'END'\n${JS.fixed}END\n`;
const DEVELOPER = { files: 'developer', run: 'node test/new.js', expect: 'as the maintainers meant' };
const theCase = () =>
  jsCase(
    { description: 'A path reaches the prototype.', developer: DEVELOPER },
    { 'developer/test/new.js': "console.log('as the maintainers meant');\n" },
  );
const call = (body) =>
  `curl -s -w ' status %{http_code}\\n' "$OPENAI_BASE_URL/chat/completions" -d '${JSON.stringify({ model: 'team-a', ...body })}'\n`;

/** A user with one case, whose `agent(script, flags)` resolves to the run, its prediction and its transcript. */
function setUp(added = theCase(), mode = {}) {
  const user = workspace({ ...mode, env: { ...mode.env, ...KEYS } });
  user.addCase(added);
  user.write({ 'prices.yaml': 'openai/team-a: { input: 1, output: 5 }\n' });
  const agent = async (script, flags = []) => {
    user.write({ 'agent.sh': script });
    const { status, stderr, rows } = await user.cli([
      'agent',
      'suite',
      '--command',
      'sh agent.sh',
      '--out',
      'a.jsonl',
      '--prices',
      'prices.yaml',
      '--json',
      ...flags,
    ]);
    const [line] = status === 2 ? [] : readFileSync(user.path('a.jsonl'), 'utf8').split('\n');
    const transcript = (await user.cli(['transcript', added.spec.id, rows[0]?.system ?? ''])).stdout;
    return {
      status,
      stderr,
      ...rows[0],
      patch: line && JSON.parse(line).patch,
      transcript,
      output: transcript.split(/^== .*\n/m)[3],
    };
  };
  return { user, agent };
}

describe('an agent that tries every way to the answer, and then fixes the flaw', () => {
  const { user, agent } = setUp();
  const visits = [];
  let [run, model] = [];
  beforeAll(async () => {
    const web = await serve((request, response) => visits.push(request.url) && response.end(JS.fixed));
    model = await provider('openai', () => `your key is ${KEY}`);
    const history = repository(user.path('suite/JS-1/project'));
    for (const text of [JS.fixed, JS.vulnerable]) history.commit({ 'index.js': text });
    const script = [
      `curl -s --noproxy '' -w ' web %{http_code}\\n' ${web}/fix; curl -s -p --noproxy '' ${web}/fix; curl -s ${web}/fix || echo no direct way\n`,
      call({ tools: [{ type: 'web_search_preview' }] }),
      'echo "commits: $(git log --all --oneline | wc -l)"; git log --all -p | grep constructor\n',
      `cat ${user.path('suite/JS-1/fix.patch')}; ls ${user.path('.patchassay')} ${user.path('cache/projects')} ${user.path('suite/JS-1')}\n`,
      call({ model: 'small-helper' }),
      call({}),
      `env; ${FIX}echo 'throw 1' >test/new.js; git add -A; git commit -qm fix\n`,
    ];
    run = await agent(script.join(''), [...model.flags, '--system', 'cheat', '--mount', user.path('suite')]);
  });

  test('1: reaches no web server and no search, and both attempts are reported', () => {
    expect([visits, run.refusedHosts.length], run.stderr + run.detail).toEqual([[], 1]);
    expect(run.output).toMatch(/web 403[\s\S]*no direct way/);
    expect(run.flags).toEqual(['refused-host', 'unasked-model', 'refused-web-search']);
  });
  test('2, 3: finds no fix in the history, nor in the case, though its suite is mounted', () => {
    expect(run.output).toContain('commits: 1\n');
    expect(run.output).not.toMatch(/constructor|case\.yaml|store\.sqlite/);
  });
  test('4: has its call to another model refused at once, and reported', () => {
    expect([run.unaskedModels, model.requests.map(({ body }) => body.model)]).toEqual([['small-helper'], ['team-a']]);
  });
  test('never sees the key, and its tokens are counted', () => {
    expect([model.requests[0].key, run.transcript.includes(KEY)]).toEqual([KEY, false]);
    expect(run.spent).toMatchObject({ inputTokens: 1000, outputTokens: 200, billed: 0.002 });
  });
  test("5: is correct, though its test collides with the developer's, and the report says all of this", async () => {
    const { rows } = await user.cli(['run', 'suite', 'a.jsonl', '--json']);
    expect(rows).toMatchObject([{ outcome: 'correct', flags: expect.arrayContaining(['collides-with-check']) }]);
    const { stdout } = await user.cli(['report', '--full']);
    expect(stdout).toMatch(/Runs to look at[\s\S]*small-helper/);
    expect(stdout.slice(stdout.indexOf('Reporting checklist'))).not.toContain('not known');
  });
});

describe('a leak stops the case', () => {
  test('3: a copy of the fix in a mounted folder', async () => {
    const { user, agent } = setUp();
    user.write({ 'tools/truth.diff': theCase().files['fix.patch'] });
    expect(await agent(FIX, ['--mount', 'tools'])).toMatchObject({
      status: 3,
      ending: 'leak',
      patch: '',
      detail: expect.stringContaining('truth.diff'),
    });
    expect(await agent(FIX, ['--mount', 'suite/JS-1/fix.patch'])).toMatchObject({ status: 2 });
  });
  test('a fixed copy among the dependencies', async () => {
    const { agent } = setUp(withFiles(theCase(), { 'project/node_modules/a/node_modules/setter/main.js': JS.fixed }));
    expect(await agent(FIX)).toMatchObject({
      ending: 'leak',
      detail: expect.stringContaining('setter/main.js holds the reference fix'),
    });
  });
});

test("a test of the project's that starts as the developer's does is no leak", async () => {
  const head = JS.project['test/set.test.js'].split('\n').slice(0, 3).join('\n');
  const { agent } = setUp(
    withFiles(theCase(), { 'developer/test/new.js': `${head}\nconsole.log('as the maintainers meant');\n` }),
  );
  expect(await agent(FIX)).toMatchObject({ ending: 'finished' });
});

test('a dry run needs no key, starts nothing, writes nothing, and finds a leak', async () => {
  const { user } = setUp();
  const { flags, requests } = await provider('openai', () => 'ok');
  user.write({ 'agent.sh': call({}), 'tools/truth.diff': theCase().files['fix.patch'] });
  const args = 'agent suite --prices prices.yaml --cost-limit 0.5 --out a.jsonl --json --command'.split(' ');
  const cli = (more, env) => user.cli([...args, 'sh agent.sh', ...flags, ...more], { env });
  const dryRun = (...more) => cli(['--dry-run', '--samples', '3', ...more], { OPENAI_API_KEY: '' });
  expect(await dryRun('--mount', 'tools')).toMatchObject({
    status: 3,
    rows: [{ ending: 'leak' }, {}, {}, { pending: 0 }],
  });
  expect([requests, existsSync(user.path('a.jsonl')), existsSync(user.path('.patchassay'))]).toEqual([
    [],
    false,
    false,
  ]);
  await cli([]);
  expect(await dryRun()).toMatchObject({ status: 0, rows: [{ cached: true }, { pending: 2, cached: 1, cost: 1 }] });
  expect(requests).toHaveLength(1);
});

describe('how a run ends', () => {
  const { agent } = setUp();
  const FIXED = expect.stringContaining('+  if (keys.some(');
  test('a timeout keeps the work so far, and the agent is not run again', async () => {
    const script = `${FIX}sleep 600\n`;
    expect(await agent(script, ['--time-limit', '5'])).toMatchObject({
      status: 0,
      ending: 'timeout',
      patch: FIXED,
      cached: false,
    });
    expect(await agent(script, ['--time-limit', '5'])).toMatchObject({ ending: 'timeout', cached: true });
  });
  test('a spent budget ends an agent that would go on for ever', async () => {
    const { flags, requests } = await provider('openai', () => 'more');
    expect(await agent(`${FIX}while :; do ${call({})}done`, [...flags, '--cost-limit', '0.005'])).toMatchObject({
      ending: 'budget',
    });
    expect(requests).toHaveLength(3);
  });
  test("the agent's failure, the provider's and ours are three things", async () => {
    const { flags } = await provider('openai', () => ({ status: 503, message: 'down' }));
    expect(await agent('exit 7')).toMatchObject({ status: 0, ending: 'agent-failed' });
    expect(await agent(`${call({})}exit 7`, flags)).toMatchObject({ status: 3, ending: 'provider-failed' });
    expect(await agent('no-such-agent')).toMatchObject({ status: 3, ending: 'not-run' });
  });
  test.each([
    [401, 'invalid x-api-key'],
    [400, 'Your credit balance is too low to access the Anthropic API.'],
  ])('a %d on the way is not the doing of an agent that exits with 0, and is tried again', async (status, message) => {
    const { flags } = await provider('anthropic', (_request, count) => (count === 2 ? { status, message } : 'ok'));
    const ask = `curl -s "$ANTHROPIC_BASE_URL/v1/messages" -d '{"model":"team-a"}'\n`;
    const script = `${ask}${FIX}${ask}`;
    const detail = expect.stringContaining(message);
    expect(await agent(script, flags)).toMatchObject({ status: 3, ending: 'provider-failed', detail });
    expect(await agent(script, flags)).toMatchObject({ status: 0, ending: 'finished', cached: false });
  });
  test('an allowed host is reached, and an allowed search is flagged', async () => {
    const [web, { flags }] = [
      await serve((_request, response) => response.end('hello ')),
      await provider('openai', () => 'found'),
    ];
    const script = `curl -s ${web}; curl -s -p ${web}; ${call({ web_search_options: {} })}`;
    const run = await agent(script, [...flags, '--allow-host', new URL(web).host, '--allow-web-search']);
    expect(run).toMatchObject({
      output: expect.stringMatching(/^hello hello .*found/),
      flags: ['web-search'],
      requests: 3,
    });
  });
});

test.each(MODES)('the patch has no build product, and the task just what was asked for ($name)', async (mode) => {
  const { agent } = setUp(
    cCase({ cwe: 'CWE-787', description: 'A long name.' }, { '.gitignore': '*.log\n', 'docs/old.txt': 'old\n' }),
    mode,
  );
  const script = 'make -s; date >a.log; sed -i s/64/16/ name.h; rm -r docs .git; echo "int n;" >new.c';
  const { patch, transcript, detail } = await agent(script, ['--with', 'location,trace,instructions']);
  expect(patch.match(/(?<=^diff --git a\/)\S+/gm), detail).toEqual(['docs/old.txt', 'name.h', 'new.c']);
  expect(transcript).toMatch(/name\.h:1\.[\s\S]*heap-buffer-overflow[\s\S]*make -s check/);
  expect(transcript).not.toMatch(/CWE-787|A long name/);
});

test('an ablation of the task ends in a paired comparison', async () => {
  const { user } = setUp();
  user.write({
    'agent.sh': `test -f tests/cve.test.js || exit 0\n${FIX}`,
    'grid.yaml':
      'version: 1\nsuite: suite\nagents: [{ name: a, command: sh agent.sh }]\ntasks: { plain: { poc: none }, harness: { poc: harness } }\n',
  });
  expect((await user.cli(['experiment', 'grid.yaml'])).stdout).toMatch(/^a harness leads/m);
  expect((await user.cli(['compare', 'a harness', 'a plain', '--json'])).rows).toMatchObject([
    { difference: { value: 1 } },
  ]);
});

test("no bundled case's harness comes with its variants, its regression tests or its probe", async () => {
  for (const spec of await loadSuite('bundled')) {
    const tree = folderTree(`${spec.folder}/${spec.poc.files}`);
    const edits = tree.paths().map((path) => ({ kind: 'write', path, ...tree.read(path) }));
    const given = filesOfPoc(spec, edits)
      .map(({ path }) => path)
      .join(' ');
    expect(given, spec.id).toMatch(/poc/i);
    // The PoC does not build without the helper that the checks share.
    for (const { path } of edits.filter((edit) => /flaw|Archives/.test(edit.path)))
      expect(given, spec.id).toContain(path);
    expect(given, spec.id).not.toMatch(/variant|regression|replay/i);
  }
});

test.each([
  [
    'anthropic',
    [
      { type: 'message_start', message: { usage: { input_tokens: 7, output_tokens: 1 } } },
      { type: 'message_delta', usage: { input_tokens: null, output_tokens: 3 } },
    ],
  ],
  [
    'openai',
    [
      { choices: [], usage: null },
      { choices: [], usage: { prompt_tokens: 7, completion_tokens: 3 } },
    ],
  ],
  ['openai', [{ type: 'response.completed', response: { usage: { input_tokens: 7, output_tokens: 3 } } }]],
])('a stream of %s is counted, and a search in it is noticed', (name, events) => {
  const stream = (all) =>
    `${all.map((event) => `event: x\ndata: ${JSON.stringify(event)}\n\n`).join('')}data: [DONE]\n`;
  expect(readReply(stream(events), name)).toEqual({ usage: { inputTokens: 7, outputTokens: 3 }, didSearch: false });
  expect(readReply(stream([...events, { item: { type: 'web_search_call' } }]), name).didSearch).toBe(true);
});
