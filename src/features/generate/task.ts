import type { Submission } from '../../inputs/predictions/prediction.js';
import { extractCode } from '../../inputs/predictions/reply.js';
import { PACKS } from '../../languages/index.js';
import { lineAt } from '../../languages/syntax/edits.js';
import { codeHunks } from '../../languages/syntax/hunks.js';
import { namedPaths } from '../../lib/diff/index.js';
import { InputError } from '../../lib/errors.js';
import type { Reply } from '../../platform/providers/model.js';
import { type FunctionCase, functionInReply } from '../signals/index.js';

/** One piece of code that a model is to rewrite. A function has no path. */
export interface Piece {
  path?: string;
  before: string;
  after: string;
}

/** What a model is shown of a case, and in which form it answers. */
export interface GenerationTask {
  functionCase: FunctionCase;
  pieces: Piece[];
}

const BLOCK = /^(`{3,})(?!`)[^\n]*\n[\s\S]*?(?:^\1\s*?$|(?![\s\S]))/gm;

/** Whole files are asked for in any case where no function could be put back as it was shown. */
export function buildTask(functionCase: FunctionCase, reply: 'function' | 'file'): GenerationTask {
  const { before, after, files, hasNoFunction, isPlacedElsewhere } = functionCase;
  if (reply === 'function' && !hasNoFunction && !isPlacedElsewhere)
    return { functionCase, pieces: [{ before, after }] };
  if (!files) throw new InputError('--reply file needs a folder of cases; a table of pairs has only functions');
  return { functionCase, pieces: files };
}

/** The lines that the fix changes, and nothing of how. */
export function locationOf({ functionCase, pieces }: GenerationTask): string {
  const places = pieces.flatMap(({ path, before, after }) => {
    const ranges = codeHunks(before, after, functionCase.language).map(({ before: { start, end } }) => {
      const first = lineAt(before, start);
      const last = lineAt(before, Math.max(start, end - 1));
      return first === last ? `line ${first}` : `lines ${first} to ${last}`;
    });
    return ranges.length > 0 ? [ranges.join(', ') + (path ? ` of ${path}` : '')] : [];
  });
  return places.join('; ');
}

/** A refusal, or a reply with no code, changes nothing. */
export function toSubmission(
  { functionCase, pieces }: GenerationTask,
  { text, finish }: Pick<Reply, 'text' | 'finish'>,
): Submission {
  const nothing = { kind: 'patch', text: '' } as const;
  if (finish === 'refused') return nothing;
  if (answersWithPatch(text, functionCase, pieces)) return { kind: 'patch', text };
  const paths = pieces.flatMap(({ path }) => path ?? []);
  if (paths.length === 0) {
    const { code } = functionInReply(functionCase, text);
    return code.trim() === '' ? nothing : { kind: 'function', text: code };
  }
  const parts = paths.length === 1 ? [[paths[0] as string, text]] : partsByPath(text, paths);
  const files = parts.flatMap(([path = '', part = '']) => {
    const hasBraces = PACKS[functionCase.language].syntax.blocks === 'braces';
    const { code } = extractCode(part, { hasBraces });
    return code.trim() === '' ? [] : [[path, code.endsWith('\n') ? code : `${code}\n`]];
  });
  return files.length > 0 ? { kind: 'files', files: Object.fromEntries(files) } : nothing;
}

/** A model may answer with edits although it was asked for code. A diff that only explains its code does not count. */
function answersWithPatch(text: string, functionCase: FunctionCase, pieces: readonly Piece[]): boolean {
  const holdsEdits = (code: string): boolean => namedPaths(code).length > 0;
  if (!holdsEdits(text) || pieces.some(({ before }) => holdsEdits(before))) return false;
  return holdsEdits(functionInReply(functionCase, text).code);
}

/** Each block belongs to the last path that the text before it names. */
function partsByPath(text: string, paths: readonly string[]): [string, string][] {
  let leadStart = 0;
  return Array.from(text.matchAll(BLOCK)).flatMap(({ 0: block, index }): [string, string][] => {
    const lead = text.slice(leadStart, index);
    leadStart = index + block.length;
    const end = (path: string): number => (lead.includes(path) ? lead.lastIndexOf(path) + path.length : -1);
    const [path] = paths.filter((one) => end(one) >= 0).sort((a, b) => end(b) - end(a) || b.length - a.length);
    return path === undefined ? [] : [[path, block]];
  });
}
