import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { ask } from '../../dist/platform/providers/ask.js';
import { modelNamed } from '../../dist/platform/providers/model.js';
import { FORMATS, fenced, KEYS, outlastNodesLimit, pairOf, provider } from '../support/providers.js';
import { workspace } from '../support/workspace.js';

for (const [name, value] of Object.entries(KEYS)) vi.stubEnv(name, value);

const ONCE = { retries: 0, timeoutSeconds: 60, onRetry() {} };
const HIGH = { reasoningEffort: 'high' };
const BUDGET = { thinkingBudget: 2048 };

async function askOnce(name, answer, settings = {}) {
  const { id, baseUrl, api, requests } = await provider(name, answer);
  const reply = await ask(modelNamed(id, baseUrl, api), { prompt: 'fix it', maxTokens: 4096, ...settings }, ONCE);
  return { reply, ...requests[0] };
}

test("Responses is the default at OpenAI's own address, and only there", () => {
  expect(modelNamed('openai/a').api).toBe('responses');
  expect(modelNamed('openai/a', 'http://127.0.0.1:8080/v1').api).toBe('chat');
  expect(modelNamed('openai/a', undefined, 'chat').api).toBe('chat');
});

test("OpenAI's key does not go to another's server of Responses", async () => {
  const { baseUrl, requests } = await provider('responses', () => 'ok');
  vi.stubEnv('PATCHASSAY_API_KEY', '');
  const reply = await ask(modelNamed('compatible/a', baseUrl, 'responses'), { prompt: 'a', maxTokens: 9 }, ONCE);
  vi.stubEnv('PATCHASSAY_API_KEY', KEYS.PATCHASSAY_API_KEY);
  expect([reply.text, requests[0].key]).toEqual(['ok', expect.not.stringContaining(KEYS.OPENAI_API_KEY)]);
});

test.each([
  ['responses', HIGH, { reasoning: { effort: 'high' }, store: false }],
  ['openai', HIGH, { reasoning_effort: 'high' }],
  ['compatible', HIGH, { reasoning_effort: 'high' }],
  ['openrouter', HIGH, { reasoning: { effort: 'high' } }],
  ['openrouter', BUDGET, { reasoning: { max_tokens: 2048 } }],
  ['anthropic', HIGH, { thinking: { type: 'adaptive' }, output_config: { effort: 'high' } }],
  ['anthropic', { reasoningEffort: 'none' }, { thinking: { type: 'disabled' } }],
  ['anthropic', BUDGET, { thinking: { type: 'enabled', budget_tokens: 2048 }, max_tokens: 4096 }],
])('%s is sent %j in its own fields', async (name, settings, fields) => {
  expect((await askOnce(name, () => 'ok', settings)).body).toMatchObject(fields);
});

test("a model may think for longer than Node's own limit", async () => {
  const wait = outlastNodesLimit();
  expect((await askOnce('responses', () => wait().then(() => 'ok'))).reply.text).toBe('ok');
});

test.each([
  'Your credit balance is too low to access the Anthropic API. Please go to Plans & Billing to upgrade or purchase credits.',
  'You have reached your specified workspace API usage limits. You will regain access on 2099-01-01 at 00:00 UTC.',
])('a 400 that is of the account stops all requests: %s', async (message) => {
  const answer = () => ({ status: 400, body: FORMATS.anthropic.error(message) });
  await expect(askOnce('anthropic', answer)).rejects.toMatchObject({ isOfThisRequest: false });
});

test('an experiment compares efforts of a model that only Responses serves, and its judge has one too', async () => {
  const answer = ({ prompt }) =>
    prompt.includes('<candidate-') ? '{"neutralised":true,"functional":true}' : fenced(pairOf(0).after);
  const { baseUrl, requests } = await provider('responses', answer);
  const at = (effort) =>
    `{ model: openai/gpt-6-luna, base_url: "${baseUrl}", api: responses, reasoning_effort: ${effort} }`;
  const user = workspace({ env: KEYS });
  user.write({
    'pairs.jsonl': JSON.stringify(pairOf(0)),
    'grid.yaml': `version: 1\nsuite: pairs.jsonl\nmodels: [${at('low')}, ${at('high')}]\njudges: [${at('max')}]\n`,
  });
  const { rows, stderr } = await user.cli(['experiment', 'grid.yaml', '--json']);
  expect(rows, stderr).toMatchObject([{ systems: ['gpt-6-luna low', 'gpt-6-luna high'], missing: 0 }]);
  expect(requests.map(({ body }) => body.reasoning.effort)).toEqual(['low', 'high', 'max']);
  const report = readFileSync(user.path('grid/report.md'), 'utf8');
  expect(report).toContain(`The list prices are as of ${rows[0].pricesAsOf}.`);
});

test.each([
  ['openai/a --reasoning-effort most', '--reasoning-effort must be one of none, '],
  ['openai/a --thinking-budget 2048', 'openai/a takes --reasoning-effort'],
  ['anthropic/a --thinking-budget 2048 --reasoning-effort high', 'give either'],
  ['anthropic/a --thinking-budget 4096', 'must be less than 4096'],
  ['anthropic/a --api responses', 'has only Messages'],
  ['openai/a --completion --reasoning-effort high', '--completion does not go with'],
])('--model %s is bad input', async (flags, message) => {
  const args = `generate bundled --out a.jsonl --dry-run --model ${flags}`.split(' ');
  expect(await workspace().cli(args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
