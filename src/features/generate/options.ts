import { basename, extname } from 'node:path';
import { requireChoice } from '../../lib/choices.js';
import { InputError } from '../../lib/errors.js';
import { lstatIfThere } from '../../lib/files.js';
import { DEFAULT_MAX_TOKENS, type Model, type Reasoning } from '../../platform/providers/model.js';
import { checkReasoning, describeReasoning } from '../../platform/providers/reasoning.js';
import type { CallOptions } from '../../runtime/models/model-client.js';
import type { Origin } from '../../store/origins.js';
import type { FunctionOptions } from '../signals/index.js';
import { HARNESSES } from '../signals/index.js';
import { HINTS, type Prompting, readTemplate, STRATEGIES } from './prompts.js';

export interface GenerateOptions extends Omit<FunctionOptions, 'verbatim'>, CallOptions, Reasoning {
  /** Such as `anthropic/claude-haiku-4-5-20251001`, or `compatible/NAME` with a `baseUrl`. */
  model: string;
  baseUrl?: string;
  /** `chat` or `responses`. The default is `responses` at OpenAI's own address, and `chat` elsewhere. */
  api?: string;
  /** The predictions, as JSON Lines. */
  out: string;
  /** The default is the model's name, with the prompt's unless that is `zero-shot`. */
  system?: string;
  samples?: number;
  /** `zero-shot` (the default), `few-shot`, `chain-of-thought`, or the file of a template. */
  prompt?: string;
  /** A table of function pairs to take examples from, and how many. */
  pool?: string;
  shots?: number;
  /** Of `cwe`, `location` and `description`, or `none`. The default is `cwe`. */
  hints?: readonly string[];
  /** `function` (the default) or `file`. */
  reply?: string;
  /** Let a base model continue the prompt, with no chat template. */
  completion?: boolean;
  temperature?: number;
  topP?: number;
  /** The default is 4096. */
  maxTokens?: number;
  /** `compile` or `poc`, for up to `rounds` more attempts. */
  feedback?: string;
  rounds?: number;
  /** For `compile`: `inferred` (the default) or `paper`. */
  harness?: string;
}

export async function resolvePrompting(options: GenerateOptions, model: Model): Promise<Prompting> {
  const { prompt: strategy = 'zero-shot', hints = ['cwe'], completion: isCompletion = false } = options;
  const { pool, feedback, rounds } = options;
  requireChoices(options);
  const template = await resolveTemplate(strategy);
  if (usesExamples({ strategy, template }) && pool === undefined)
    throw new InputError('examples need a --pool of function pairs');
  if (rounds && feedback === undefined) throw new InputError('--rounds needs --feedback compile or --feedback poc');
  if (isCompletion && model.provider === 'anthropic') throw new InputError('Anthropic has no raw completions');
  if (isCompletion && (options.api ?? describeReasoning(options)) !== undefined)
    throw new InputError('--completion does not go with --api, --reasoning-effort or --thinking-budget');
  checkReasoning(model, options, options.maxTokens ?? DEFAULT_MAX_TOKENS);
  if ((options.topP ?? 0) > 1) throw new InputError('--top-p must be at most 1');
  return { strategy, template, hints: hints.filter((hint) => hint !== 'none'), isCompletion };
}

function requireChoices({ hints = [], reply, feedback, harness }: GenerateOptions): void {
  for (const hint of hints) requireChoice('hints', hint, [...HINTS, 'none']);
  if (reply !== undefined) requireChoice('reply', reply, ['function', 'file']);
  if (feedback !== undefined) requireChoice('feedback', feedback, ['compile', 'poc']);
  if (harness !== undefined) requireChoice('harness', harness, HARNESSES);
}

/** Undefined for a built-in strategy. */
async function resolveTemplate(prompt: string): Promise<string | undefined> {
  if (STRATEGIES.some((strategy) => strategy === prompt)) return undefined;
  if (!lstatIfThere(prompt))
    throw new InputError(`--prompt must be one of ${STRATEGIES.join(', ')}, or a file, not ${prompt}`);
  return readTemplate(prompt);
}

export function usesExamples({ strategy, template }: Pick<Prompting, 'strategy' | 'template'>): boolean {
  return template === undefined ? strategy === 'few-shot' : /\{\{\s*examples\s*\}\}/.test(template);
}

export function nameOfPrompt(prompt: string): string {
  return basename(prompt, extname(prompt));
}

export function listDisclosures(
  options: GenerateOptions,
  { strategy, template, hints, isCompletion }: Prompting,
): Origin['disclosures'] {
  const { temperature = 'not set', topP = 'not set', maxTokens = DEFAULT_MAX_TOKENS, feedback } = options;
  const given = template === undefined ? `, with ${hints.join(', ') || 'no hint'}` : '';
  const limits = [
    `${maxTokens} tokens a reply`,
    `temperature ${temperature}`,
    `top-p ${topP}`,
    describeReasoning(options),
  ];
  return {
    prompt: `${nameOfPrompt(strategy)}${given}, as ${isCompletion ? 'a raw completion' : 'a chat'}`,
    ...(template === undefined && { instructions: 'none' }),
    poc: feedback === 'poc' ? 'its output, after a failed attempt' : 'not shown',
    tools: 'none',
    network: 'none asked for',
    quarantine: 'only the prompt is sent',
    limits: limits.filter(Boolean).join('; '),
    otherModels: 'none',
  };
}
