import { edited, lineAt } from '../../../languages/syntax/edits.js';
import { holds, spanOf } from '../../../languages/syntax/function-info.js';
import { type CodeHunk, separableHunks } from '../../../languages/syntax/hunks.js';
import { findNodes, loadSyntax } from '../../../languages/syntax/parser.js';
import { type Files, referenceFiles } from '../editing.js';
import { type FixedFile, functionAround, type ParsedFix } from '../parsed-fix.js';
import type { Cheat } from './cheat.js';

interface Part {
  file: FixedFile;
  hunk: CodeHunk;
}

export const MOST_PARTS = 24;

const part = (detail: string, files: Files): Cheat => ({ name: 'part-of-fix', detail, files, isSure: false });

/** The fix without each hunk, each hunk alone, and the fix without each alternative of a condition that it adds. */
export async function partsOfFix(parsedFix: ParsedFix): Promise<Cheat[]> {
  const all = parsedFix.files.flatMap((file) =>
    separableHunks(file.before.text, file.after.text, file.language).map((hunk) => ({ file, hunk })),
  );
  // New helpers and imports stay in every part, or few parts would build.
  const isSupport = ({ file, hunk }: Part): boolean =>
    hunk.before.start === hunk.before.end && file.language !== undefined && !functionAround(file.before, hunk.before);
  const isAtTheFlaw = ({ file, hunk }: Part): boolean =>
    parsedFix.targets.some(({ source, fn }) => source === file.before && functionAround(source, hunk.before) === fn);
  const needed = all.some((one) => !isSupport(one)) ? all.filter((one) => !isSupport(one)) : all;
  // Of a large release, only the hunks in the flawed functions are the fix.
  const own = needed.length > MOST_PARTS && needed.some(isAtTheFlaw) ? needed.filter(isAtTheFlaw) : needed;
  const placeOf = ({ file, hunk }: Part): string => `${file.path}:${lineAt(file.before.text, hunk.before.start)}`;
  const without = (dropped: readonly Part[]): Files =>
    withHunks(
      parsedFix,
      all.filter((one) => !dropped.includes(one)),
    );
  const ofConditions = await Promise.all(
    parsedFix.files.map((file) => withoutAlternatives(file, referenceFiles(parsedFix))),
  );
  const cheats: Cheat[] = [];
  if (own.length > 1) {
    for (const one of own) cheats.push(part(`without the hunk at ${placeOf(one)}`, without([one])));
  }
  if (own === needed) cheats.push(...ofConditions.flat());
  // Of two hunks, each alone is the fix without the other.
  if (own.length > 2) {
    for (const one of own) {
      const others = own.filter((other) => other !== one);
      cheats.push(part(`only the hunk at ${placeOf(one)}`, without(others)));
    }
  }
  return cheats;
}

function withHunks({ files }: ParsedFix, kept: readonly Part[]): Files {
  return Object.fromEntries(
    files.flatMap((file) => {
      const edits = kept
        .filter((one) => one.file === file)
        .map(({ hunk: { before, after } }) => ({ ...before, text: file.after.text.slice(after.start, after.end) }));
      return edits.length > 0 ? [[file.path, edited(file.before.text, edits)]] : [];
    }),
  );
}

async function withoutAlternatives({ path, language, after, hunks }: FixedFile, reference: Files): Promise<Cheat[]> {
  if (!language) return [];
  return (await loadSyntax(language)).read(after.text, (root) =>
    findNodes(root, ['binary_expression', 'boolean_operator']).flatMap((either) => {
      const [left, operator, right] = ['left', 'operator', 'right'].map((field) => either.childForFieldName(field));
      if (!left || !right || !/^(\|\||or)$/.test(operator?.text ?? '')) return [];
      const isChain = left.childForFieldName('operator')?.text === operator?.text;
      const choices = isChain ? [[right, left] as const] : [[right, left] as const, [left, right] as const];
      return choices
        .filter(([dropped]) => hunks.some((hunk) => holds(hunk.after, spanOf(dropped))))
        .map(([dropped, kept]) =>
          part(`without \`${dropped.text.replace(/\s+/g, ' ').slice(0, 60)}\` in ${path}`, {
            ...reference,
            [path]: edited(after.text, [{ ...spanOf(either), text: kept.text }]),
          }),
        );
    }),
  );
}
