import { describe, expect, test, vi } from 'vitest';
import { ask } from '../../dist/platform/providers/ask.js';
import { modelNamed } from '../../dist/platform/providers/model.js';
import { FORMATS, KEY, KEYS, provider } from '../support/providers.js';

for (const [name, value] of Object.entries(KEYS)) vi.stubEnv(name, value);

describe.each(['anthropic', 'openai', 'responses', 'openrouter', 'compatible', 'completion'])('%s', (name) => {
  const asking = async (answer, request = {}, retries = 2) => {
    const { id, baseUrl, api, requests } = await provider(name, answer);
    const wanted = { prompt: 'fix it', maxTokens: 99, isCompletion: name === 'completion', ...request };
    const reply = await ask(modelNamed(id, baseUrl, api), wanted, { retries, timeoutSeconds: 60, onRetry() {} }).catch(
      (error) => error,
    );
    return { reply, requests };
  };
  const refusesTemperature = ({ body }) =>
    'temperature' in body ? { status: 400, message: "'temperature' is not supported" } : 'ok';
  const limited = (wait) => (_request, count) =>
    count > 1 ? 'ok' : { status: 429, message: 'slow down', headers: { 'retry-after': wait } };

  test('sends the prompt, the key and only what was set', async () => {
    const { reply, requests } = await asking(refusesTemperature);
    expect(reply).toMatchObject({ text: 'ok', finish: 'complete', inputTokens: 1000, outputTokens: 200, dropped: [] });
    expect(requests).toMatchObject([{ prompt: 'fix it', key: KEY }]);
    const fields = { completion: ['max_tokens', 'prompt'], responses: ['max_output_tokens', 'input', 'store'] };
    expect(Object.keys(requests[0].body).sort()).toEqual(
      ['model', ...(fields[name] ?? ['max_tokens', 'messages'])].sort(),
    );
  });
  test('a rejected temperature is dropped once, on the record, or is a clear error', async () => {
    const { reply, requests } = await asking(refusesTemperature, { temperature: 0.8 });
    expect([reply.dropped, requests.map(({ body }) => body.temperature)]).toEqual([['temperature'], [0.8, undefined]]);
    expect((await asking(refusesTemperature, { temperature: 0.8 }, 0)).reply.message).toMatch(
      /status 400: 'temperature'/,
    );
  });
  test.each([
    ['absent', undefined, null],
    ['null', null, null],
    ['half filled', FORMATS[name].halfUsage, 1000],
  ])('usage that is %s is unknown, and the answer is kept', async (_title, usage, inputTokens) => {
    expect((await asking(() => ({ text: 'ok', usage }))).reply).toMatchObject({
      text: 'ok',
      inputTokens,
      outputTokens: null,
    });
  });
  test('a short Retry-After is waited out', async () => {
    const { reply, requests } = await asking(limited('1'));
    expect(reply.text).toBe('ok');
    expect(requests[1].at - requests[0].at).toBeGreaterThan(900);
  });
  test.each([
    ['of a day', '86400', 2],
    ['of a far date', 'Fri, 01 Jan 2100 00:00:00 GMT', 2],
    ['with no retries', '1', 0],
  ])('Retry-After %s means one request, and a stop', async (_title, wait, retries) => {
    const { reply, requests } = await asking(limited(wait), {}, retries);
    expect([reply.isOfThisRequest, requests.length]).toEqual([false, 1]);
  });
  test('a date that has passed means no wait, and the retries have one budget', async () => {
    const headers = { 'retry-after': 'Thu, 01 Jan 2015 00:00:00 GMT' };
    expect(
      (await asking((_request, count) => ({ status: count === 1 ? 429 : 503, message: 'no', headers }))).requests,
    ).toHaveLength(3);
  });
  test.skipIf(name === 'completion').each([
    ['cut', 'cut-off'],
    ['refused', 'refused'],
  ])('a reply that is %s says so', async (finish, expected) => {
    expect((await asking(() => ({ text: 'no', finish }))).reply.finish).toBe(expected);
  });
  test('a key that the server echoes goes no further', async () => {
    expect((await asking(() => ({ status: 401, message: `bad key ${KEY}` }))).reply.message).toMatch(
      /status 401: bad key \[key\]$/,
    );
    expect((await asking(() => `your key is ${KEY}`)).reply.text).toBe('your key is [key]');
  });
  test('an error under status 200 is an error, and a redirect is not followed', async () => {
    expect((await asking(() => ({ body: FORMATS[name].error('no credit', 402) }), {}, 0)).reply.message).toContain(
      'no credit',
    );
    const elsewhere = await provider(name, () => 'ok');
    const { reply } = await asking(() => ({ status: 307, message: 'moved', headers: { location: elsewhere.baseUrl } }));
    expect([reply instanceof Error, elsewhere.requests]).toEqual([true, []]);
  });
});
