import { expect, test } from 'vitest';
import { forwardToModel } from '../../src/features/agents/proxy/forward.js';
import { modelNamed } from '../../src/platform/providers/model.js';
import { serve } from '../support/server.js';

const stream = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');

test.each([
  ['{"error":{"code":503}}', 503],
  ['{"choices":[{"error":{"code":429}}]}', 429],
  [stream({ choices: [] }, { type: 'error', error: { type: 'overloaded_error' } }), 502],
  [stream({ type: 'response.failed', response: { error: { code: 'server_error' } } }), 502],
  [stream({ type: 'error', code: 'context_length_exceeded' }), 400],
  [stream({ type: 'response.completed', response: { error: null } }), 200],
])('%j under status 200 is logged as %d', async (text, status) => {
  const model = modelNamed('compatible/a', await serve((_request, response) => response.end(text)));
  const policy = { model, otherModels: [], prices: new Map([[model.id, { input: 1, output: 1 }]]) };
  const purse = { left: 1 };
  const request = { path: '/v1/chat/completions', headers: {}, body: '{"model":"a"}' };
  const answer = await forwardToModel(policy, [purse], { ...request, signal: new AbortController().signal });
  expect(answer).toMatchObject({ status: 200, body: text, exchange: { status } });
  expect(purse.left < 1).toBe(status === 200);
});
