// The agents' proxy, between a client on its socket and a loopback server.
import { once } from 'node:events';
import { request } from 'node:http';
import { text as readAll } from 'node:stream/consumers';
import { describe, expect, test, vi } from 'vitest';
import { openProxy } from '../../dist/features/agents/proxy/proxy.js';
import { modelNamed } from '../../dist/platform/providers/model.js';
import { loadPrices } from '../../dist/runtime/models/prices.js';
import { KEY, KEYS, outlastNodesLimit } from '../support/providers.js';
import { asEvent } from '../support/scripted-model.js';
import { serve } from '../support/server.js';
import { workspace } from '../support/workspace.js';

for (const [name, value] of Object.entries(KEYS)) vi.stubEnv(name, value);

const stream = (...events) => events.map(asEvent).join('');

/** Sends one request through a new proxy. `finish()` resolves to the body that came, and to the proxy's log of it. */
async function send(handle, { body = {}, path = '/v1/responses', provider = 'compatible', ...settings } = {}) {
  const user = workspace();
  user.write({ 'prices.yaml': 'compatible/a: { input: 1, output: 1 }' });
  const model = modelNamed(`${provider}/a`, await serve(handle));
  const prices = await loadPrices(user.root);
  const budget = { left: 1 };
  const policy = { model, reasoning: {}, otherModels: [], hosts: [], prices, silenceSeconds: 60, ...settings };
  const proxy = await openProxy(user.root, policy, [budget]);
  const sent = request({ socketPath: user.path('proxy.sock'), path, method: 'POST' });
  const [response] = await once(sent.end(JSON.stringify({ model: 'a', ...body })), 'response');
  const finish = async () => {
    const text = await readAll(response).catch(() => 'broken off');
    await proxy.close();
    return { status: response.statusCode, headers: response.headers, text, logged: proxy.log[0], budget };
  };
  return { response, finish };
}

const exchange = async (handle, options) => (await send(handle, options)).finish();

test.each([
  ['{"error":{"code":503}}', 503],
  ['{"choices":[{"error":{"code":429}}]}', 429],
  [stream({ choices: [] }, { type: 'error', error: { type: 'overloaded_error' } }), 502],
  [stream({ type: 'response.failed', response: { error: { code: 'server_error' } } }), 502],
  [stream({ type: 'error', code: 'context_length_exceeded' }), 400],
  [stream({ type: 'response.completed', response: { error: null } }), 200],
])('%j under status 200 is logged as %d', async (text, status) => {
  const answer = await exchange((_request, response) => response.end(text));
  expect(answer).toMatchObject({ status: 200, text, logged: { status } });
  expect(answer.budget.left < 1).toBe(status === 200);
});

describe('a streamed reply', () => {
  test('reaches the agent before it is whole, without a key that two chunks share', async () => {
    let upstream;
    const { response, finish } = await send((_request, reply) => {
      upstream = reply;
      reply.write(`data: first\n\ndata: ${KEY.slice(0, 9)}`);
    });
    await once(response, 'readable');
    expect(String(response.read())).toBe('data: first\n\n');
    upstream.end(`${KEY.slice(9)}\n\n${stream({ usage: { input_tokens: 7, output_tokens: 3 } })}`);
    expect(await finish()).toMatchObject({
      text: expect.stringMatching(/^data: \[key\]\n/),
      logged: { status: 200, usage: { inputTokens: 7 } },
    });
  });

  test("may outlast Node's own limit", async () => {
    const wait = outlastNodesLimit();
    const answer = await exchange((_request, response) => wait().then(() => response.end('{}')));
    expect(answer).toMatchObject({ status: 200, text: '{}' });
  });

  test('ends at the limit on silence, before its start or in its middle', async () => {
    const options = { silenceSeconds: 0.5 };
    const answers = await Promise.all([
      exchange(() => undefined, options),
      exchange((_request, response) => response.write(stream({ choices: [] })), options),
    ]);
    const logged = { status: 504, error: 'the model was silent for 0.5 s' };
    expect(answers).toMatchObject([
      { status: 504, logged },
      { text: 'broken off', logged },
    ]);
  });
});

test('the agent is told when to try again, and not whose account it is', async () => {
  const passedOn = { 'retry-after': '7', 'retry-after-ms': '7000', 'x-should-retry': 'true' };
  const { status, headers } = await exchange((_request, response) =>
    response.writeHead(429, { ...passedOn, 'openai-organization': 'team' }).end('{}'),
  );
  expect({ status, ...headers }).toMatchObject({ status: 429, ...passedOn });
  expect(headers).not.toHaveProperty('openai-organization');
});

test.each([
  [
    { provider: 'openai', path: '/v1/responses', reasoning: { reasoningEffort: 'high' } },
    { temperature: 0, reasoning: { effort: 'low', summary: 'auto' } },
    { reasoning: { effort: 'high', summary: 'auto' } },
  ],
  [
    { provider: 'compatible', path: '/v1/chat/completions', reasoning: { reasoningEffort: 'high' } },
    { temperature: 0 },
    { temperature: 0, reasoning_effort: 'high' },
  ],
  [
    { provider: 'anthropic', path: '/v1/messages?beta=true', reasoning: { thinkingBudget: 8000 } },
    { max_tokens: 4096, thinking: { type: 'adaptive' } },
    { max_tokens: 12_096, thinking: { type: 'enabled', budget_tokens: 8000 } },
  ],
])("the user's reasoning takes the place of the agent's: %j", async (options, body, expected) => {
  const { text } = await exchange((incoming, response) => incoming.pipe(response), { ...options, body });
  expect(JSON.parse(text)).toEqual({ model: 'a', ...expected });
});

describe('work at the provider', () => {
  const SEARCH = { type: 'web_search' };
  const FILE = 'http://127.0.0.1/fix.patch';
  const declaring = (...tools) => ({ input: [{ type: 'additional_tools', role: 'developer', tools }] });
  const saying = (part) => ({ messages: [{ role: 'user', content: [part] }] });
  const refusalOf = async (body) =>
    (await exchange((_request, response) => response.end('{}'), { body })).logged.refused;

  test.each([
    ['a search in additional_tools', declaring(SEARCH)],
    ['a search in a namespace', declaring({ type: 'namespace', tools: [SEARCH] })],
    ['a server that a tool search found', { input: [{ type: 'tool_search_output', tools: [{ type: 'mcp' }] }] }],
    ['a hosted shell', { tools: [{ type: 'shell', environment: { type: 'container_auto' } }] }],
    ['a tool that we do not know', { tools: [{ type: 'browser_20990101' }] }],
    ['a file by its address', saying({ type: 'input_file', file_url: FILE })],
    ['a document by its address', saying({ type: 'document', source: { type: 'url', url: FILE } })],
  ])('is refused: %s', async (_title, body) => {
    expect(await refusalOf(body)).toBe('search');
  });

  test.each([
    ['functions in a namespace', declaring({ type: 'namespace', tools: [{ type: 'function' }, { type: 'custom' }] })],
    ['a local shell', { tools: [{ type: 'shell', environment: { type: 'local' } }, { type: 'apply_patch' }] }],
    ["Anthropic's client tools", { tools: [{ name: 'Read' }, { type: 'text_editor_20250728' }] }],
    ['a schema that names one', { tools: [{ type: 'function', parameters: { default: { tools: [SEARCH] } } }] }],
    ['a call whose arguments name one', saying({ type: 'tool_use', input: { tools: [SEARCH], file_url: FILE } })],
    ['an image that is in the request', saying({ type: 'image_url', image_url: { url: 'data:image/png;base64,' } })],
  ])('is not: %s', async (_title, body) => {
    expect(await refusalOf(body)).toBeUndefined();
  });

  test('a fallback to another model is refused', async () => {
    expect(await refusalOf({ fallbacks: [{ model: 'b' }] })).toBe('model');
  });
});
