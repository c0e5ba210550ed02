// A loopback model for real agents. It speaks Messages, Chat Completions and Responses, whole or streamed.
import { text as readAll } from 'node:stream/consumers';
import { serve } from './server.js';

/** Each reply takes 1,000 tokens in, of which 800 are cached, and 50 out. A turn is `{ text }` or `{ tool, input }`. */
const APIS = {
  '/v1/messages': messages,
  '/v1/chat/completions': chat,
  '/v1/responses': responses,
};

function messages({ text, tool, input }, id, model) {
  const block = tool ? { type: 'tool_use', id: `toolu_${id}`, name: tool, input } : { type: 'text', text };
  const usage = { input_tokens: 200, cache_read_input_tokens: 800, cache_creation_input_tokens: 0, output_tokens: 50 };
  const end = { stop_reason: tool ? 'tool_use' : 'end_turn', stop_sequence: null };
  const whole = { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [block], ...end, usage };
  const delta = tool ? { type: 'input_json_delta', partial_json: JSON.stringify(input) } : { type: 'text_delta', text };
  const events = [
    {
      type: 'message_start',
      message: { ...whole, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
    },
    { type: 'content_block_start', index: 0, content_block: { ...block, ...(tool ? { input: {} } : { text: '' }) } },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: end, usage: { output_tokens: 50 } },
    { type: 'message_stop' },
  ];
  return { whole, events };
}

function chat({ text = null, tool, input }, id, model) {
  const call = {
    index: 0,
    id: `call_${id}`,
    type: 'function',
    function: { name: tool, arguments: JSON.stringify(input) },
  };
  const message = { role: 'assistant', content: text, ...(tool && { tool_calls: [call] }) };
  const details = { cached_tokens: 800 };
  const usage = { prompt_tokens: 1000, prompt_tokens_details: details, completion_tokens: 50, total_tokens: 1050 };
  const head = { id: `chatcmpl-${id}`, created: 1, model };
  const finish_reason = tool ? 'tool_calls' : 'stop';
  const chunk = (choices) => ({ ...head, object: 'chat.completion.chunk', choices });
  const events = [
    chunk([{ index: 0, delta: message, finish_reason: null }]),
    chunk([{ index: 0, delta: {}, finish_reason }]),
    { ...chunk([]), usage },
    '[DONE]',
  ];
  return {
    whole: { ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage },
    events,
  };
}

function responses(turn, id, model) {
  const item = { ...outputItem(turn, id), id: `item_${id}`, status: 'completed' };
  const usage = {
    input_tokens: 1000,
    input_tokens_details: { cached_tokens: 800 },
    output_tokens: 50,
    output_tokens_details: { reasoning_tokens: 0 },
    total_tokens: 1050,
  };
  const whole = {
    id: `resp_${id}`,
    object: 'response',
    created_at: 1,
    model,
    status: 'completed',
    output: [item],
    usage,
  };
  const delta = { type: 'response.output_text.delta', item_id: item.id, output_index: 0, content_index: 0 };
  const events = [
    { type: 'response.created', response: { ...whole, status: 'in_progress', output: [], usage: null } },
    { type: 'response.output_item.added', output_index: 0, item: turn.tool ? item : { ...item, content: [] } },
    ...(turn.tool ? [] : [{ ...delta, delta: turn.text }]),
    { type: 'response.output_item.done', output_index: 0, item },
    { type: 'response.completed', response: whole },
  ];
  return { whole, events: events.map((event, sequence_number) => ({ ...event, sequence_number })) };
}

/** A tool whose input is a text is a custom one. */
function outputItem({ text, tool, input }, id) {
  if (!tool) return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text, annotations: [] }] };
  const call = { call_id: `call_${id}`, name: tool };
  if (typeof input === 'string') return { type: 'custom_tool_call', ...call, input };
  return { type: 'function_call', ...call, arguments: JSON.stringify(input) };
}

export function asEvent(event) {
  const name = event.type ? `event: ${event.type}\n` : '';
  return `${name}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;
}

/** Answers with the turns in order, and then with the last again. A turn may be `{ status, body }`, or a function of the request. */
export async function scriptedModel(turns) {
  const requests = [];
  const address = await serve(async (incoming, response) => {
    const path = new URL(incoming.url, 'http://model').pathname;
    const body = JSON.parse(await readAll(incoming));
    const json = (status, value) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    if (path === '/v1/messages/count_tokens') return json(200, { input_tokens: 1000 });

    const next = turns[requests.length] ?? turns.at(-1);
    const turn = typeof next === 'function' ? next(body) : next;
    requests.push({ path, body, headers: incoming.headers });
    if (turn.status) return json(turn.status, turn.body);
    const { whole, events } = APIS[path](turn, requests.length, body.model);
    if (!body.stream) return json(200, whole);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of events) response.write(asEvent(event));
    response.end();
  });
  return { requests, baseUrl: `${address}/v1` };
}
