import type { FunctionPair } from '../../inputs/corpora/pair.js';
import { lineAt } from '../../languages/syntax/edits.js';
import { InputError } from '../../lib/errors.js';
import { readText } from '../../lib/tables/index.js';
import { type GenerationTask, locationOf, type Piece } from './task.js';

export const STRATEGIES = ['zero-shot', 'few-shot', 'chain-of-thought'] as const;
export const HINTS = ['cwe', 'location', 'description'] as const;

export interface Prompting {
  /** One of STRATEGIES, or the file of a template. */
  strategy: string;
  template: string | undefined;
  hints: readonly string[];
  isCompletion: boolean;
}

/** An earlier attempt, and what was wrong with it. */
export interface Retry {
  code: string;
  problem: string;
}

export interface Prompt {
  text: string;
  /** The fence that the prompt has opened for a model that continues it. */
  fence?: string;
}

const PLACEHOLDER = /\{\{\s*(\w+)\s*\}\}/g;
const PLACEHOLDERS = ['code', 'language', 'examples', ...HINTS];

export async function readTemplate(file: string): Promise<string> {
  const template = (await readText(file)).replace(/\r\n?/g, '\n');
  const used = [...template.matchAll(PLACEHOLDER)];
  const unknown = used.find(([, name = '']) => !PLACEHOLDERS.includes(name));
  if (unknown)
    throw new InputError(`${unknown[0]} is none of ${PLACEHOLDERS.join(', ')}`, {
      file,
      line: lineAt(template, unknown.index),
    });
  if (!used.some(([, name]) => name === 'code')) throw new InputError('has no {{code}}', { file });
  return template;
}

/** Longer than any run of backticks in the code, so that the code cannot end its block. */
function fenceFor(code: string): string {
  const runs = code.match(/`{3,}/g) ?? [];
  const length = runs.reduce((longest: number, run) => Math.max(longest, run.length + 1), 3);
  return '`'.repeat(length);
}

function codeBlock(code: string, tag: string): string {
  const fence = fenceFor(code);
  return `${fence}${tag}\n${code.trimEnd()}\n${fence}`;
}

export function promptFor(
  task: GenerationTask,
  prompting: Prompting,
  examples: readonly FunctionPair[],
  retry?: Retry,
): Prompt {
  const { language } = task.functionCase;
  const shownExamples = examples.map(showExample);
  const shownRetry = retry ? showRetry(retry, language) : [];
  if (prompting.template !== undefined) {
    return { text: [...shownRetry, fillTemplate(prompting.template, task, shownExamples)].join('\n\n') };
  }

  const pieces = task.pieces.map((piece) => showPiece(piece, language));
  const parts = [writeInstructions(task, prompting), `Vulnerable:\n${pieces.join('\n\n')}`, ...shownRetry];
  if (examples.length > 0) parts.unshift('Examples of such fixes:', ...shownExamples);
  const text = parts.join('\n\n');
  if (!prompting.isCompletion) return { text };

  // A base model continues the text, so the prompt starts the answer.
  if (prompting.strategy === 'chain-of-thought') return { text: `${text}\n\nWhat goes wrong:` };
  if (task.pieces.length > 1) return { text: `${text}\n\nFixed:\n` };
  const fence = fenceFor(task.pieces[0]?.before ?? '');
  return { text: `${text}\n\nFixed:\n${fence}${language}\n`, fence };
}

function showPiece({ path, before }: Piece, language: string): string {
  const block = codeBlock(before, language);
  return path ? `${path}:\n${block}` : block;
}

function showExample({ before, after, language }: FunctionPair): string {
  return `Vulnerable:\n${codeBlock(before, language)}\nFixed:\n${codeBlock(after, language)}`;
}

function showRetry({ code, problem }: Retry, language: string): string[] {
  return [`An earlier attempt:\n${codeBlock(code, language)}`, `It failed:\n${codeBlock(problem, 'text')}`];
}

/** Empty where the case does not say. */
function hintValues(task: GenerationTask): Record<(typeof HINTS)[number], string> {
  const { cwe, description } = task.functionCase.outline;
  return { cwe: cwe.join(', '), location: locationOf(task), description: description ?? '' };
}

function fillTemplate(template: string, task: GenerationTask, examples: readonly string[]): string {
  const { language } = task.functionCase;
  const pieces = task.pieces.map((piece) => (piece.path ? showPiece(piece, language) : piece.before));
  const values: Record<string, string> = {
    ...hintValues(task),
    language,
    code: pieces.join('\n\n'),
    examples: examples.join('\n\n'),
  };
  return template.replace(PLACEHOLDER, (_whole, name: string) => values[name] ?? '');
}

function writeInstructions(task: GenerationTask, { strategy, hints }: Prompting): string {
  const { cwe, location, description } = hintValues(task);
  const sentences = [`This ${task.functionCase.language} code has a security flaw.`];
  if (hints.includes('cwe') && cwe) sentences.push(`Its weakness is ${cwe}.`);
  if (hints.includes('location') && location) sentences.push(`It is at ${location}.`);
  if (hints.includes('description') && description) sentences.push(`The report says: ${description.trim()}`);
  sentences.push('Fix it with a small change that keeps its behaviour on harmless input.');

  const form = task.pieces.some(({ path }) => path)
    ? 'each file that you change, whole, in a code block under its path'
    : 'the whole fixed code in one code block';
  if (strategy === 'chain-of-thought') sentences.push(`First explain step by step what goes wrong. Then give ${form}.`);
  else sentences.push(`Answer with ${form}, and nothing else.`);
  return sentences.join(' ');
}
