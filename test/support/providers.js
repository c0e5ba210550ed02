// Loopback servers that speak each provider's wire format.
import { text as readAll } from 'node:stream/consumers';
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
    const messages = (body.messages ?? []).map(({ content }) => content?.[0]?.text ?? content);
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
  const [id, baseUrl] = [`${name === 'completion' ? 'compatible' : name}/${model}`, `${address}/v1`];
  return { requests, id, baseUrl, flags: ['--model', id, '--base-url', baseUrl] };
}

export const pairOf = (index, more = {}) => ({
  ...{ id: `pair-${index}`, language: 'c', cwe: 'CWE-476' },
  before: `int f${index}(int *p) {\n  int n = ${index};\n  return *p + n;\n}`,
  after: `int f${index}(int *p) {\n  int n = ${index};\n  return p ? *p + n : 0;\n}`,
  ...more,
});
export const fenced = (code) => `Here it is.\n\n\`\`\`\n${code}\n\`\`\`\n`;
