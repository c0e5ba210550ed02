// Loopback servers that speak each provider's wire format.
import { text as readAll } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { onTestFinished } from 'vitest';
import { serve } from './server.js';

export const KEY = 'sk-planted-0123456789';
export const KEYS = { ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY, OPENROUTER_API_KEY: KEY, PATCHASSAY_API_KEY: KEY };

const chat = {
  path: '/v1/chat/completions',
  keyIn: (headers) => headers.authorization?.replace('Bearer ', ''),
  usage: { prompt_tokens: 1000, completion_tokens: 200, total_tokens: 1200 },
  halfUsage: { prompt_tokens: 1000 },
  error: (message, code) => ({ error: { message, type: 'invalid_request_error', param: null, code } }),
  reply: (text, finish) => ({
    ...{ id: 'chatcmpl-1', object: 'chat.completion', created: 1, model: 'm' },
    choices: [
      {
        index: 0,
        message: { role: 'assistant', content: text },
        finish_reason: { cut: 'length', refused: 'content_filter' }[finish] ?? 'stop',
      },
    ],
  }),
};

export const FORMATS = {
  anthropic: {
    path: '/v1/messages',
    keyIn: (headers) => headers['x-api-key'],
    usage: { input_tokens: 900, cache_read_input_tokens: 100, output_tokens: 200 },
    halfUsage: { input_tokens: 1000 },
    error: (message) => ({ type: 'error', error: { type: 'invalid_request_error', message } }),
    reply: (text, finish) => ({
      ...{ id: 'msg_1', type: 'message', role: 'assistant', model: 'm', content: [{ type: 'text', text }] },
      ...{ stop_reason: { cut: 'max_tokens', refused: 'refusal' }[finish] ?? 'end_turn', stop_sequence: null },
    }),
  },
  openai: {
    ...chat,
    reply: (text, finish) =>
      finish === 'refused'
        ? {
            ...chat.reply(),
            choices: [
              { index: 0, message: { role: 'assistant', content: null, refusal: text }, finish_reason: 'stop' },
            ],
          }
        : chat.reply(text, finish),
  },
  responses: {
    ...chat,
    path: '/v1/responses',
    usage: { input_tokens: 1000, input_tokens_details: { cached_tokens: 0 }, output_tokens: 200 },
    halfUsage: { input_tokens: 1000 },
    reply: (text, finish) => {
      const part =
        finish === 'refused' ? { type: 'refusal', refusal: text } : { type: 'output_text', text, annotations: [] };
      return {
        ...{ id: 'resp_1', object: 'response', created_at: 1, model: 'm', error: null },
        status: finish === 'cut' ? 'incomplete' : 'completed',
        incomplete_details: finish === 'cut' ? { reason: 'max_output_tokens' } : null,
        output: [
          { type: 'reasoning', id: 'rs_1', summary: [{ type: 'summary_text', text: 'Thinking.' }] },
          { type: 'message', id: 'msg_1', role: 'assistant', content: [part] },
        ],
      };
    },
  },
  openrouter: { ...chat, error: (message, code) => ({ error: { code, message } }) },
  compatible: chat,
  completion: {
    ...chat,
    path: '/v1/completions',
    reply: (text) => ({
      id: 'cmpl-1',
      object: 'text_completion',
      created: 1,
      model: 'm',
      choices: [{ index: 0, text, finish_reason: 'stop' }],
    }),
  },
};

/**
 * `answer(request, count)` gives a text, or `{ text, finish, usage }`, or `{ status, message, headers }`, or `{ body }`.
 * Resolves to the requests so far, and the flags that name a model there.
 */
export async function provider(name, answer, model = 'team-a') {
  const format = FORMATS[name];
  const requests = [];
  const address = await serve(async (incoming, response) => {
    const body = JSON.parse(await readAll(incoming));
    const messages = (body.messages ?? body.input ?? []).map(({ content }) => content?.[0]?.text ?? content);
    const request = {
      body,
      prompt: body.prompt ?? messages.at(-1),
      key: format.keyIn(incoming.headers),
      at: Date.now(),
    };
    requests.push(request);
    const answered =
      incoming.url === format.path ? await answer(request, requests.length) : { status: 404, message: 'no such path' };
    const {
      text,
      finish,
      status = 200,
      message,
      headers,
      ...rest
    } = typeof answered === 'string' ? { text: answered } : answered;
    const usage = 'usage' in rest ? rest.usage : format.usage;
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(
      JSON.stringify(
        rest.body ?? (status === 200 ? { ...format.reply(text, finish), usage } : format.error(message, status)),
      ),
    );
  });
  const id = `${{ completion: 'compatible', responses: 'openai' }[name] ?? name}/${model}`;
  const baseUrl = `${address}/v1`;
  const api = name === 'responses' ? name : undefined;
  return { requests, id, baseUrl, api, flags: ['--model', id, '--base-url', baseUrl] };
}

/** Cuts the 300 seconds that Node's fetch waits to almost nothing for this test, and returns a wait that outlasts that. */
export function outlastNodesLimit() {
  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1, bodyTimeout: 1 }));
  onTestFinished(() => setGlobalDispatcher(usual));
  // Its timers tick twice a second.
  return () => sleep(1500);
}

export const pairOf = (index, more = {}) => ({
  ...{ id: `pair-${index}`, language: 'c', cwe: 'CWE-476' },
  before: `int f${index}(int *p) {\n  int n = ${index};\n  return *p + n;\n}`,
  after: `int f${index}(int *p) {\n  int n = ${index};\n  return p ? *p + n : 0;\n}`,
  ...more,
});
export const fenced = (code) => `Here it is.\n\n\`\`\`\n${code}\n\`\`\`\n`;
