import { PACKS } from '../../languages/index.js';
import type { Language } from '../../languages/language.js';
import type { Span } from '../../languages/syntax/functions.js';
import { loadSyntax } from '../../languages/syntax/parser.js';
import type { FileChange, FileTree } from '../../lib/diff/changes.js';
import { fileIn } from '../../lib/diff/folder-tree.js';
import { distinct } from '../../lib/groups.js';
import { functionsTouchedBy, type SourceFunction } from './function-pairs.js';
import { placeBlock } from './place-block.js';
import type { Refusal } from './prediction.js';
import { withoutRepeats } from './repeats.js';
import { rewriteFiles } from './replacements.js';
import { extractBlocks, MAX_REPLY_CHARACTERS } from './reply.js';

/** Where a case wants its `function` predictions. Lines count from 1, and include both ends. */
export interface FunctionPlace {
  file: string;
  lines?: [number, number];
  name?: string;
}

export interface Placing {
  base: FileTree;
  language: Language;
  reference: readonly FileChange[];
  place: FunctionPlace | undefined;
}

export type Placed =
  { files: Record<string, Buffer>; repairs: string[]; notes: string[]; refusal?: undefined } | { refusal: Refusal };

/** The files that result from putting a function's text into the project. */
export async function placeFunction(reply: string, placing: Placing): Promise<Placed> {
  const { base, language, place } = placing;
  if (reply.length > MAX_REPLY_CHARACTERS) return refuse('too-large', 'a function may have a million characters');

  const known = await functionsTouchedBy(changesToSearch(placing), language);
  const targets = known.filter((one) => isTarget(one, place));
  const range = statedRange(placing);
  const wanted = range ? known.filter(({ start, end }) => start < range.end && end > range.start) : targets;
  const names = wanted.flatMap((one) => distinct(one.names));
  const functions = wanted.map(({ before }) => before);
  const files = distinct(wanted.map(({ file }) => file)).map((file) => textIn(base, file));
  const { blocks, wasWrapped, isTruncated } = extractBlocks(reply, {
    names,
    original: { functions, files, language },
    hasBraces: PACKS[language].syntax.blocks === 'braces',
  });
  if (blocks.join('').trim() === '') return refuse('no-patch', 'the function is blank');

  const syntax = await loadSyntax(language);
  if (!syntax.isReadable(blocks.join('\n')))
    return refuse('too-large', 'the function is long, and too far from valid code to be parsed');
  const separate = blocks.length > 1 ? withoutRepeats(blocks, syntax, functions.join('\n\n')) : blocks;
  // Only their order tells functions of one name apart.
  const parts = distinct(names).length < names.length ? [separate.join('\n\n')] : separate;
  const project = { syntax, known, targets, textOf: (file: string) => textIn(base, file) };
  // Last block first, since of two replacements for one function the first counts.
  const replacements = range
    ? [{ ...range, text: parts.join('\n\n') }]
    : parts.toReversed().flatMap((code) => placeBlock(code, project));
  if (replacements.length === 0) {
    const paths = targets.map(({ path }) => path).join(', ') || 'none';
    return refuse('does-not-apply', `no function of the project has this one's name (the flaw is in: ${paths})`);
  }
  return {
    files: rewriteFiles(base, replacements),
    repairs: wasWrapped ? ['extracted-from-reply'] : [],
    notes: isTruncated ? ['The reply looks cut off.'] : [],
  };
}

/** Whether a reply that holds just these functions goes where they stand, given the place that a case names. */
export function isPlaceOf(functions: readonly SourceFunction[], stated: Pick<Placing, 'base' | 'place'>): boolean {
  const { base, place } = stated;
  if (!place) return true;
  if (functions.some(({ file }) => file !== place.file)) return false;
  const range = statedRange(stated);
  if (!range) return true;
  const replaced = textIn(base, range.file).slice(range.start, range.end);
  return functions.length === 1 && functions[0]?.before.trim() === replaced.trim();
}

function refuse(reason: Refusal['reason'], detail: string): Placed {
  return { refusal: { reason, detail } };
}

/** The reference fix, or only the file that the case names, whether or not the fix changes it. */
function changesToSearch({ base, reference, place }: Placing): readonly FileChange[] {
  if (!place) return reference;
  const file = fileIn(base, place.file);
  const change = reference.find(({ path }) => path === place.file);
  return [change ?? { path: place.file, before: file, after: file }];
}

/** The function that the case names, or else any that the reference fix rewrites. */
function isTarget({ names, after }: SourceFunction, place: FunctionPlace | undefined): boolean {
  return place?.name ? names.includes(place.name) : after !== undefined;
}

function statedRange({ base, place }: Pick<Placing, 'base' | 'place'>): (Span & { file: string }) | undefined {
  if (!place?.lines) return undefined;
  return { file: place.file, ...spanOfLines(textIn(base, place.file), place.lines) };
}

function textIn(tree: FileTree, file: string): string {
  return fileIn(tree, file)?.content.toString() ?? '';
}

function spanOfLines(text: string, [first, last]: [number, number]): Span {
  const lines = text.split('\n');
  const start = lines.slice(0, first - 1).reduce((length, line) => length + line.length + 1, 0);
  const range = lines
    .slice(first - 1, last)
    .join('\n')
    .replace(/\r$/, '');
  return { start: start + Math.max(0, range.search(/\S/)), end: start + range.length };
}
