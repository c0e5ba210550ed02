import { isObject } from '../../../lib/json.js';

type JsonObject = Record<string, unknown>;

/** Tools that the agent runs itself, or that only list such tools. Providers keep adding the other kind. */
const CLIENT_TOOL =
  /^(function|custom|namespace|local_shell|apply_patch|(bash|text_editor|memory)_\d+|(computer|tool_search)(_\w+)?)$/;
const SEARCHED = /^(web_search_call|web_search_tool_result|web_fetch_tool_result|url_citation)$/;
/** What these hold has a shape of the agent's own choosing, and means nothing to the provider. */
const SCHEMA_FIELDS = ['parameters', 'input_schema', 'output_schema', 'schema'];

/** Whether a request has the provider run a tool or fetch an address. Either can reach the web from there. */
export function asksProviderToAct(body: JsonObject): boolean {
  const parts = listObjects(body);
  // Tools are also declared inside the conversation, as in `additional_tools`, and inside a namespace.
  const tools = parts.flatMap((part) => [part.tools, part.additional_tools].flat()).filter(isObject);
  const plugins = [body.plugins].flat().filter(isObject);
  return (
    tools.some(runsAtProvider) ||
    parts.some(namesRemoteFile) ||
    plugins.some(({ id }) => id === 'web') ||
    [body.mcp_servers].flat().some(isObject) ||
    isObject(body.web_search_options)
  );
}

/** Whether a reply, or one event of a stream, shows that a search was made. */
export function showsSearch(part: JsonObject): boolean {
  return listObjects(part).some(({ type }) => SEARCHED.test(String(type)));
}

function runsAtProvider({ type, environment }: JsonObject): boolean {
  if (type === 'shell') return isObject(environment) && environment.type !== 'local';
  return typeof type === 'string' && !CLIENT_TOOL.test(type);
}

/** A document or an image that is given by its address. */
function namesRemoteFile({ type, url, file_url, file_data, image_url }: JsonObject): boolean {
  const addresses = [file_url, file_data, isObject(image_url) ? image_url.url : image_url, type === 'url' && url];
  return addresses.some((address) => typeof address === 'string' && /^\s*https?:/i.test(address));
}

/** The objects of a message at any depth, without schemas and the arguments of tool calls. */
function listObjects(value: unknown): JsonObject[] {
  if (Array.isArray(value)) return value.flatMap(listObjects);
  if (!isObject(value)) return [];
  if (value.type === 'tool_use') return [value];
  const fields = Object.entries(value).filter(([name]) => !SCHEMA_FIELDS.includes(name));
  return [value, ...fields.flatMap(([, field]) => listObjects(field))];
}
