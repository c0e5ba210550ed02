import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readReply } from '../../dist/features/agents/proxy/inspect.js';
import { costNow, loadPrices, spentOn } from '../../dist/runtime/models/prices.js';
import { ROOT, workspace } from '../support/workspace.js';

const MODEL = 'openai/gpt-6-luna';
const CACHED = { inputTokens: 1000, cacheReadTokens: 700, cacheWriteTokens: 200, outputTokens: 50 };
const listed = await loadPrices(workspace().root);
const costOf = (id, replies, prices = listed) => costNow(spentOn(id, replies, 0, prices), new Map());

test.each([
  ['Messages', { input_tokens: 100, cache_read_input_tokens: 700, cache_creation_input_tokens: 200 }],
  ['Chat Completions', { prompt_tokens: 1000, prompt_tokens_details: { cached_tokens: 700, cache_write_tokens: 200 } }],
  ['Responses', { input_tokens: 1000, input_tokens_details: { cached_tokens: 700, cache_write_tokens: 200 } }],
])('cached input is counted in %s, whoever serves it', (_api, input) => {
  expect(readReply(JSON.stringify({ usage: { ...input, output_tokens: 50 } }), 'compatible').usage).toEqual(CACHED);
});

test('cached input has its own list prices, and a write for an hour a higher one', () => {
  const id = 'anthropic/claude-sonnet-4-6';
  const { input, cacheRead, cacheWrite, output } = spentOn(id, [], 0, listed).price;
  expect(cacheRead).toBeLessThan(input);
  expect(costOf(id, [CACHED]) * 1e6).toBeCloseTo(100 * input + 700 * cacheRead + 200 * cacheWrite + 50 * output);
  const usage = { input_tokens: 0, output_tokens: 0, cache_creation_input_tokens: 1e6 };
  const forAnHour = { ...usage, cache_creation: { ephemeral_1h_input_tokens: 1e6 } };
  expect(costOf(id, [readReply(JSON.stringify({ usage: forAnHour }), 'anthropic').usage])).toBeCloseTo(2 * input);
});

test('one long prompt costs more than many short ones', () => {
  const prompts = (count, inputTokens) => Array(count).fill({ inputTokens, outputTokens: 0 });
  expect(costOf(MODEL, prompts(1, 400_000)) / costOf(MODEL, prompts(4, 100_000))).toBeCloseTo(2);
});

test("the user's price comes first, then the provider's own figure, then the list", async () => {
  const id = `openrouter/${MODEL}`;
  const user = workspace();
  user.write({ 'prices.yaml': `${id}: { input: 10, output: 0, cache_read: 1 }` });
  const billed = [{ ...CACHED, billed: 5 }];
  expect(costOf(id, billed, await loadPrices(user.root))).toBeCloseTo((300 * 10 + 700) / 1e6, 9);
  expect(costOf(id, billed)).toBe(5);
  expect(costOf('compatible/gpt-6-luna', [CACHED])).toBeNull();
});

test('a record of the first release keeps its cost', () => {
  const spent = { model: MODEL, inputTokens: 1e6, outputTokens: 1e6, price: { input: 1, output: 5 } };
  expect(costNow(spent, new Map())).toBe(6);
});

test('a cost says how old its prices are', async () => {
  const user = workspace();
  user.write({
    'pairs.jsonl': '{"id":"a","language":"c","before":"int f() { return 0; }","after":"int f() { return 1; }"}',
  });
  const { stderr } = await user.cli(['generate', 'pairs.jsonl', '--model', MODEL, '--out', 'a.jsonl', '--dry-run']);
  expect(stderr).toMatch(/\$0\.\d+, at the list prices of 20\d\d-\d\d-\d\d \(\d+ days? old\)/);
});

test('each model that the manual and the examples name has a price, and none is one that OpenAI has retired', () => {
  const folders = ['docs', 'examples/experiments', 'src/cli/commands'];
  const files = folders.flatMap((folder) => readdirSync(join(ROOT, folder)).map((name) => join(folder, name)));
  const texts = ['README.md', ...files.filter((file) => /\.(md|yaml|ts)$/.test(file))].map((file) =>
    readFileSync(join(ROOT, file), 'utf8'),
  );
  const named = texts.join('\n').match(/(?<![\w/@])(openai|anthropic|openrouter)\/[a-z][\w./-]*\d[\w.-]*/g);
  expect(named.filter((id) => /gpt-5(-mini|-nano|-pro)?$/.test(id))).toEqual([]);
  expect(named.filter((id) => costOf(id, [CACHED]) === null)).toEqual([]);
});
