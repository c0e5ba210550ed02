import { requireChoice } from '../../lib/choices.js';
import { InputError } from '../../lib/errors.js';

const PROVIDERS = {
  anthropic: { address: 'https://api.anthropic.com/v1', key: 'ANTHROPIC_API_KEY' },
  openai: { address: 'https://api.openai.com/v1', key: 'OPENAI_API_KEY' },
  openrouter: { address: 'https://openrouter.ai/api/v1', key: 'OPENROUTER_API_KEY' },
  compatible: { address: undefined, key: 'PATCHASSAY_API_KEY' },
} as const;

export interface Model {
  /** As the user names it: the provider, a slash, and the provider's own name for it. */
  id: string;
  provider: keyof typeof PROVIDERS;
  name: string;
  address: string;
  api: 'messages' | (typeof OPENAI_APIS)[number];
}

/** Chat Completions, and Responses. */
export const OPENAI_APIS = ['chat', 'responses'] as const;

/** How much a model thinks before it answers. At most one of the two is set. */
export interface Reasoning {
  /** Such as `low` or `high`. */
  reasoningEffort?: string;
  /** In tokens. */
  thinkingBudget?: number;
}

export const DEFAULT_MAX_TOKENS = 4096;

/** What is undefined is not sent. */
export interface ModelRequest extends Reasoning {
  system?: string;
  prompt: string;
  /** The model continues the prompt, with no chat template. */
  isCompletion?: boolean;
  maxTokens: number;
  temperature?: number;
  topP?: number;
  stop?: string[];
  /** A JSON Schema that the server is to hold the reply to. */
  schema?: object;
}

/** Null where the provider does not say. */
export interface Usage {
  inputTokens: number | null;
  outputTokens: number | null;
  /** The parts of the input that were read from the provider's cache, and written to it. Absent when there are none. */
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  /** Of those written, the ones that are kept for an hour, at a higher price. */
  cacheWrite1hTokens?: number;
  /** In dollars, where the provider says what it charged. */
  billed?: number;
}

export interface Reply extends Usage {
  text: string;
  finish: 'complete' | 'cut-off' | 'refused';
  seconds: number;
  /** Settings that the model does not take, and that were left out. */
  dropped: string[];
}

/** No reply came. Unless it `isOfThisRequest` alone, no other request would get one either. */
export class NoReply extends Error {
  constructor(
    message: string,
    readonly isOfThisRequest: boolean,
  ) {
    super(message);
  }
}

export function modelNamed(id: string, baseUrl: string | undefined, api?: string): Model {
  const [, prefix = '', name = ''] = /^([^/]*)\/(\S.*)$/.exec(id) ?? [];
  if (!Object.hasOwn(PROVIDERS, prefix)) {
    const prefixes = Object.keys(PROVIDERS).map((one) => `${one}/`);
    throw new InputError(`the model ${id} must start with ${prefixes.join(', ')}`);
  }
  const provider = prefix as Model['provider'];
  const address = baseUrl ?? PROVIDERS[provider].address;
  if (address === undefined) throw new InputError(`${id} needs --base-url, such as http://127.0.0.1:8080/v1`);
  const url = URL.canParse(address) ? new URL(address) : undefined;
  // The address is stored, and so is not repeated here.
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search)
    throw new InputError(
      `--base-url must be an http or https address with no login and no query; a key goes in ${PROVIDERS[provider].key}`,
    );
  return { id, provider, name, address: url.href.replace(/\/+$/, ''), api: chooseApi(provider, url, api) };
}

/** OpenAI serves some models through Responses alone. Other servers may have only Chat Completions. */
function chooseApi(provider: Model['provider'], address: URL, wanted: string | undefined): Model['api'] {
  if (provider === 'anthropic') {
    if (wanted !== undefined) throw new InputError('--api does not go with anthropic/, which has only Messages');
    return 'messages';
  }
  if (wanted !== undefined) return requireChoice('api', wanted, OPENAI_APIS);
  return address.origin === new URL(PROVIDERS.openai.address).origin ? 'responses' : 'chat';
}

/** Only a compatible server may do without. */
export function requireApiKey({ id, provider }: Model): string | undefined {
  const { key: variable } = PROVIDERS[provider];
  const key = process.env[variable]?.trim() || undefined;
  if (key === undefined && provider !== 'compatible') throw new InputError(`${id} needs a key in ${variable}`);
  if (key !== undefined && /[^!-~]/.test(key)) throw new InputError(`${variable} holds a character that no key has`);
  return key;
}

/** Shorter ones are placeholders for a local server, and would match ordinary words. */
const MIN_SECRET_LENGTH = 8;

export function withoutKey(text: string, key: string | undefined): string {
  return key && key.length >= MIN_SECRET_LENGTH ? text.replaceAll(key, '[key]') : text;
}

const FAMILIES: Readonly<Record<string, RegExp>> = {
  Claude: /claude(?!-?code)|opus|sonnet|haiku/,
  GPT: /gpt|\bo[134]\b|codex/,
  Gemini: /gemini|gemma/,
  Llama: /(?<!o)llama/,
  Qwen: /qwen/,
  DeepSeek: /deepseek/,
  Mistral: /m[ia]stral|mixtral|codestral|devstral/,
  SmolLM: /smollm/,
};

/** By its name alone. */
export function familyOf(name: string): string | undefined {
  return Object.entries(FAMILIES).find(([, pattern]) => pattern.test(name.toLowerCase()))?.[0];
}
