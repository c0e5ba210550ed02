import { PACKS } from '../../languages/index.js';
import type { Language } from '../../languages/language.js';
import { type FunctionSpan, functionsIn, type Span } from '../../languages/syntax/functions.js';
import { loadSyntax } from '../../languages/syntax/parser.js';
import type { FileChange, FileTree } from '../../lib/diff/changes.js';
import { fileIn } from '../../lib/diff/folder-tree.js';
import { groupBy } from '../../lib/groups.js';
import { functionsTouchedBy, indentationBefore, type SourceFunction } from './function-pairs.js';
import type { Refusal } from './prediction.js';
import { withoutRepeats } from './repeats.js';
import { extractBlocks } from './reply.js';
import { type Offer, unwrap } from './wrappers.js';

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

interface Replacement extends Span {
  file: string;
  text: string;
  /** It replaces nothing, and goes above the line on which it starts. */
  isInsertion?: boolean;
}

const MAX_CHARACTERS = 1_000_000;

/** The files that result from putting a function's text into the project. */
export async function placeFunction(reply: string, placing: Placing): Promise<Placed> {
  const { base, language, reference, place } = placing;
  if (reply.length > MAX_CHARACTERS)
    return { refusal: { reason: 'too-large', detail: 'a function may have a million characters' } };
  const own = place && fileIn(base, place.file);
  const changes = place
    ? [
        reference.find(({ path }) => path === place.file) ?? {
          path: place.file,
          before: own ?? null,
          after: own ?? null,
        },
      ]
    : reference;
  const known = await functionsTouchedBy(changes, language);
  const targets = known.filter(({ names, after }) => (place?.name ? names.includes(place.name) : after !== undefined));
  const textOf = (file: string): string => fileIn(base, file)?.content.toString() ?? '';
  const range = place?.lines && { file: place.file, ...spanOfLines(textOf(place.file), place.lines) };
  const wanted = range ? known.filter(({ start, end }) => start < range.end && end > range.start) : targets;
  const { blocks, wasWrapped, isTruncated } = extractBlocks(reply, {
    names: wanted.flatMap(({ names }) => names),
    hasBraces: PACKS[language].syntax.blocks === 'braces',
  });
  if (blocks.join('').trim() === '') return { refusal: { reason: 'no-patch', detail: 'the function is blank' } };

  const syntax = await loadSyntax(language);
  const placeBlock = (code: string): Replacement[] => {
    const offers = unwrap(code, syntax, known, textOf);
    if (offers) return offers.flatMap((offer) => inScope(offer, targets));
    const named = byName(code, functionsIn(syntax, code), targets, known);
    return named.length > 0 ? named : asOnlyTarget(code, targets);
  };
  const parts = blocks.length > 1 ? withoutRepeats(blocks, syntax) : blocks;
  // Last block first, since of two replacements for one function the first counts.
  const replacements = range ? [{ ...range, text: parts.join('\n\n') }] : parts.toReversed().flatMap(placeBlock);
  if (replacements.length === 0) {
    const names = targets.map(({ path }) => path).join(', ') || 'none';
    return {
      refusal: {
        reason: 'does-not-apply',
        detail: `no function of the project has this one's name (the flaw is in: ${names})`,
      },
    };
  }
  const files = [...groupBy(replacements, ({ file }) => file)].map(([file, own]) => [
    file,
    replaced(fileIn(base, file)?.content ?? Buffer.alloc(0), own),
  ]);
  return {
    files: Object.fromEntries(files),
    repairs: wasWrapped ? ['extracted-from-reply'] : [],
    notes: isTruncated ? ['The reply looks cut off.'] : [],
  };
}

function inScope({ code, functions, scope, otherwise }: Offer, targets: readonly SourceFunction[]): Replacement[] {
  const named = byName(
    code,
    functions,
    scope.filter((one) => targets.includes(one)),
    scope,
  );
  return named.length > 0 || !otherwise
    ? named
    : [{ ...otherwise, end: otherwise.start, text: code, isInsertion: true }];
}

/** A method out of its class may not parse, and a broken function is for the build to refuse. */
function asOnlyTarget(code: string, targets: readonly SourceFunction[]): Replacement[] {
  const named = targets.filter(({ names }) => names.some((name) => code.split('(')[0]?.includes(name)));
  const [only, rival] = named.length > 0 ? named : targets;
  return only && !rival ? [{ file: only.file, text: code, ...only.outer }] : [];
}

function byName(
  code: string,
  offered: readonly FunctionSpan[],
  targets: readonly SourceFunction[],
  known: readonly SourceFunction[],
): Replacement[] {
  const taken = new Set<SourceFunction>();
  const matches = offered.flatMap((span) => {
    const named = (pool: readonly SourceFunction[]): SourceFunction[] =>
      pool.filter((one) => !taken.has(one) && one.names.some((name) => span.names.includes(name)));
    const rivals = named(targets).length > 0 ? named(targets) : named(known);
    const head = (text: string): string => text.replace(/\s/g, '').split(/[{:]/)[0] as string;
    const target = rivals.find(({ before }) => head(before) === head(code.slice(span.outer.start))) ?? rivals[0];
    if (span.isNested || !target) return [];
    taken.add(target);
    return [{ span, target }];
  });
  // What stands between two functions, such as a new helper, goes with the next.
  return matches.map(({ span, target }, index) => {
    const text = code.slice(
      matches[index - 1]?.span.outer.end ?? 0,
      index === matches.length - 1 ? undefined : span.outer.end,
    );
    const isBare = span.outer.start === span.start && target.outer.start < target.start;
    if (!isBare) return { file: target.file, text, ...target.outer };
    // The decorators or the assignment stay, so helpers must go around them.
    const frame = target.before.trimStart();
    const from = span.start - (matches[index - 1]?.span.outer.end ?? 0);
    const to = span.end - (matches[index - 1]?.span.outer.end ?? 0);
    const opening = reindented(
      target.before.slice(0, target.before.length - frame.length) + frame.slice(0, target.start - target.outer.start),
      indentationBefore(text, from),
    );
    const closing = frame.slice(target.end - target.outer.start);
    return {
      file: target.file,
      text: text.slice(0, from) + opening + text.slice(from, to) + closing + text.slice(to).replace(/^;/, ''),
      ...target.outer,
    };
  });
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

/** Bytes that are not UTF-8 survive outside the replaced parts: only lines are counted, in both readings alike. */
function replaced(content: Buffer, replacements: readonly Replacement[]): Buffer {
  const text = content.toString();
  const lines = content.toString('latin1').split('\n');
  let limit = Number.POSITIVE_INFINITY;
  for (const { start, end, text: code, isInsertion } of replacements.toSorted((a, b) => b.start - a.start)) {
    if (end > limit) continue;
    limit = start;
    const first = text.slice(0, start).split('\n');
    const count = text.slice(start, end).split('\n').length;
    const body = reindented(code.trimEnd(), indentationBefore(text, start)).replace(
      /\r?\n/g,
      text.includes('\r\n') ? '\r\n' : '\n',
    );
    if (isInsertion) {
      const line = `${indentationBefore(text, start)}${body}${text.includes('\r\n') ? '\r' : ''}`;
      lines.splice(first.length - 1, 0, Buffer.from(line).toString('latin1'));
      continue;
    }
    const rest = /^[^\n]*/.exec(text.slice(end))?.[0];
    lines.splice(first.length - 1, count, Buffer.from(`${first.at(-1)}${body}${rest}`).toString('latin1'));
  }
  return Buffer.from(lines.join('\n'), 'latin1');
}

/** Shifts the lines so that the first would stand at `indentation`, and leaves that first line bare. */
function reindented(code: string, indentation: string): string {
  const text = code.replace(/^(\s*\n)+/, '');
  const own = /^[ \t]*/.exec(text)?.[0] ?? '';
  const shift = (line: string): string =>
    line.startsWith(own) && line !== '' && line !== '\r' ? indentation + line.slice(own.length) : line;
  return own === indentation ? text.trimStart() : text.split('\n').map(shift).join('\n').trimStart();
}
