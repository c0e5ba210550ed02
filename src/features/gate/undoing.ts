// A test that needs a name which the fix adds cannot run on the base. It can run on the fix without the part that guards.
import { languageOfPath, PACKS } from '../../languages/index.js';
import type { Language } from '../../languages/language.js';
import { edited, lineAt, type TextEdit } from '../../languages/syntax/edits.js';
import { describeFunctions, type FunctionInfo, holds, spanOf } from '../../languages/syntax/function-info.js';
import type { Span } from '../../languages/syntax/functions.js';
import { codeHunks } from '../../languages/syntax/hunks.js';
import { findNodes, loadSyntax } from '../../languages/syntax/parser.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { bytesAsText } from '../../lib/diff/folder-tree.js';

/** The branch's code with a part of the fix undone. */
export interface Undoing {
  code: FileChange[];
  /** What was undone, to follow "without". */
  part: string;
}

interface ChangedFile {
  change: FileChange;
  language: Language;
  after: string;
  hunks: Span[];
  /** Each puts a changed function back as the base has it. */
  reversions: TextEdit[];
  added: FunctionInfo[];
}

const MOST_UNDOINGS = 8;

/**
 * First the base's functions as they were, and then each new condition as never true. Only code that the base's
 * functions come to use counts: a new function that nothing calls fixes nothing, however well it is tested.
 */
export async function listUndoings(code: readonly FileChange[]): Promise<Undoing[]> {
  const files = (await Promise.all(code.map(readChangedFile))).flat();
  const undo = (edits: ReadonlyMap<ChangedFile, readonly TextEdit[]>, part: string): Undoing => ({
    part,
    code: code.map((change) => {
      const file = files.find((one) => one.change === change);
      const text = file && edited(file.after, edits.get(file) ?? []);
      return text === undefined ? change : { ...change, after: { mode: 'file', content: Buffer.from(text, 'latin1') } };
    }),
  });
  const reverted = new Map(files.map((file) => [file, file.reversions]));
  if ([...reverted.values()].flat().length === 0) return [];

  const used = findUsedSpans(files);
  const undoings = [undo(reverted, "its changes to the base's functions")];
  for (const file of files) {
    for (const edit of await disableConditions(file, used.get(file) ?? [])) {
      const place = `${file.change.path}:${lineAt(file.after, edit.start)}`;
      undoings.push(undo(new Map([[file, [edit]]]), `its condition at ${place}`));
    }
  }
  return undoings.slice(0, MOST_UNDOINGS);
}

async function readChangedFile(change: FileChange): Promise<ChangedFile[]> {
  const language = languageOfPath(change.path);
  if (!language || !change.after) return [];
  const before = bytesAsText(change.before);
  const after = bytesAsText(change.after);
  const syntax = await loadSyntax(language);
  // A function with no name is known only by its place, which a new one may take.
  const named = (text: string): FunctionInfo[] => describeFunctions(syntax, text).filter(({ name }) => name !== '');
  const originals = new Map(named(before).map(({ key, outer }) => [key, before.slice(outer.start, outer.end)]));
  const functions = named(after);
  const kept = functions.filter(({ key }) => originals.has(key));
  const innermost = kept.filter((one) => !kept.some((other) => other !== one && holds(one.outer, other.outer)));
  const reversions = innermost
    .map(({ key, outer }) => ({ ...outer, text: originals.get(key) ?? '' }))
    .filter(({ start, end, text }) => text !== after.slice(start, end));
  const added = functions.filter(({ key }) => !originals.has(key));
  const hunks = codeHunks(before, after, language).map((hunk) => hunk.after);
  return [{ change, language, after, hunks, reversions, added }];
}

/** A hunk may run on into a new function, which is no part of the base's. */
function changesToKeptFunctions({ hunks, reversions }: ChangedFile): Span[] {
  const overlaps = reversions.flatMap((kept) =>
    hunks.map((hunk) => ({ start: Math.max(hunk.start, kept.start), end: Math.min(hunk.end, kept.end) })),
  );
  return overlaps.filter(({ start, end }) => start < end);
}

/** The changes to the base's functions, and the new functions that those lead to, going by their names. */
function findUsedSpans(files: readonly ChangedFile[]): Map<ChangedFile, Span[]> {
  const used = new Map(files.map((file) => [file, changesToKeptFunctions(file)]));
  const waiting = files.flatMap((file) => (used.get(file) ?? []).map(({ start, end }) => file.after.slice(start, end)));
  const reached = new Set<FunctionInfo>();
  for (const text of waiting) {
    const words = new Set(text.match(/[\w$]+/g));
    for (const file of files) {
      for (const called of file.added.filter((one) => words.has(one.name) && !reached.has(one))) {
        reached.add(called);
        used.get(file)?.push(called.outer);
        waiting.push(file.after.slice(called.outer.start, called.outer.end));
      }
    }
  }
  return used;
}

async function disableConditions({ language, after }: ChangedFile, spans: readonly Span[]): Promise<TextEdit[]> {
  const rules = await PACKS[language].mutations();
  return (await loadSyntax(language)).read(after, (root) =>
    findNodes(root, [...rules.branches])
      .flatMap((branch) => rules.conditionOf(branch) ?? [])
      .filter((condition) => spans.some((span) => holds(span, spanOf(condition))))
      .map((condition) => ({ ...spanOf(condition), text: rules.forced(condition.text, false) })),
  );
}
