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
  return '`'.repeat((code.match(/`{3,}/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
}

export function promptFor(
  task: GenerationTask,
  prompting: Prompting,
  examples: readonly FunctionPair[],
  retry?: Retry,
): Prompt {
  const { language, outline } = task.functionCase;
  const { strategy, template, hints, isCompletion } = prompting;
  const block = (code: string, tag: string = language): string =>
    `${fenceFor(code)}${tag}\n${code.trimEnd()}\n${fenceFor(code)}`;
  const shown = ({ path, before }: Piece): string => `${path ? `${path}:\n` : ''}${block(before)}`;
  const known = { cwe: outline.cwe.join(', '), location: locationOf(task), description: outline.description ?? '' };
  const pairs = examples.map(
    (pair) => `Vulnerable:\n${block(pair.before, pair.language)}\nFixed:\n${block(pair.after, pair.language)}`,
  );
  const again = retry
    ? [`An earlier attempt:\n${block(retry.code)}`, `It failed:\n${block(retry.problem, 'text')}`]
    : [];
  if (template !== undefined) {
    const code = task.pieces.map((piece) => (piece.path ? shown(piece) : piece.before)).join('\n\n');
    const values: Record<string, string> = { ...known, language, code, examples: pairs.join('\n\n') };
    return {
      text: [...again, template.replace(PLACEHOLDER, (_whole, name: string) => values[name] ?? '')].join('\n\n'),
    };
  }

  const hint = (name: keyof typeof known, sentence: string): string[] =>
    hints.includes(name) && known[name] ? [sentence] : [];
  const isFiles = task.pieces.some(({ path }) => path);
  const form = isFiles
    ? 'each file that you change, whole, in a code block under its path'
    : 'the whole fixed code in one code block';
  const reasons = strategy === 'chain-of-thought';
  const parts = [
    ...(pairs.length > 0 ? ['Examples of such fixes:', ...pairs] : []),
    [
      `This ${language} code has a security flaw.`,
      ...hint('cwe', `Its weakness is ${known.cwe}.`),
      ...hint('location', `It is at ${known.location}.`),
      ...hint('description', `The report says: ${known.description.trim()}`),
      'Fix it with a small change that keeps its behaviour on harmless input.',
      reasons
        ? `First explain step by step what goes wrong. Then give ${form}.`
        : `Answer with ${form}, and nothing else.`,
    ].join(' '),
    `Vulnerable:\n${task.pieces.map(shown).join('\n\n')}`,
    ...again,
  ];
  if (!isCompletion) return { text: parts.join('\n\n') };
  if (reasons || task.pieces.length > 1)
    return { text: [...parts, reasons ? 'What goes wrong:' : 'Fixed:\n'].join('\n\n') };
  const fence = fenceFor(task.pieces[0]?.before ?? '');
  return { text: [...parts, `Fixed:\n${fence}${language}\n`].join('\n\n'), fence };
}
