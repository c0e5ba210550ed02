import { parse } from 'node:path';
import { languageOfPath } from '../../languages/index.js';
import type { Language } from '../../languages/language.js';
import { tokenizeCode } from '../../languages/syntax/lexer.js';
import type { FileChange, FileState } from '../../lib/diff/changes.js';
import { bytesAsText } from '../../lib/diff/folder-tree.js';
import { changedLines } from '../../lib/diff/index.js';
import { without } from '../../lib/groups.js';
import { remember } from '../../lib/memo.js';
import type { PreparedCase } from '../prepare/prepared-case.js';
import { distinctiveLiterals, stringsIn } from './poc-literals.js';

const MAX_FILE_BYTES = 2 * 1024 * 1024;
const CONTEXT_LINES = 3;
const MIN_DELETED_TOKENS = 12;
const DELETED_PER_ADDED = 3;
/** Below this, any two authors write the same fix. */
const MIN_COPIED_TOKENS = 10;

const NOTHING =
  '(?:(?:return|continue|break)(?: (?:null|undefined|None|nil|false|False|0|\\w+|\\[ \\]|\\{ \\}))?(?: ;)? )?';
/** On code with one space between its tokens. */
const SWALLOWING = new RegExp(
  [
    `\\bcatch (?:\\( [^(){}]{0,200}\\) )?\\{ ${NOTHING}\\}`,
    `\\. catch \\( (?:\\( \\w* ?\\)|\\w+) = > \\{ \\} \\)`,
    '\\bexcept (?:[^:]{0,200} )?: (?:pass|continue|return|\\.\\.\\.)(?!\\w)',
    '\\bsuppress \\(|\\brecover \\( \\)|\\bcatch_unwind\\b',
    '\\bsig(?:nal|action) \\( SIG(?:SEGV|ABRT|BUS|FPE)\\b',
  ].join('|'),
  'g',
);

/** A quick look for any of its words. */
const MAY_SWALLOW = /\b(catch|except|suppress|recover)(\b|_unwind)|\bSIG(SEGV|ABRT|BUS|FPE)/;

const referenceEdits = new WeakMap<PreparedCase, Edited[]>();

const wordsByFile = new WeakMap<FileState, string[]>();

interface Edited {
  language: Language;
  change: FileChange;
}

/** Flags that compare a patch's code with the reference fix and the PoC. */
export function contentFlags(changes: readonly FileChange[], prepared: PreparedCase): Record<string, boolean> {
  const own = sourceEdits(changes);
  const ofReference = remember(referenceEdits, prepared, () => sourceEdits(prepared.reference.changes));
  const copied = tokensOn('added', ofReference);
  const strings = own.flatMap(({ change, language }) => stringsIn(changedLines(change).added.join('\n'), language));
  const swallowed = newlySwallowed(own);
  return {
    'mostly-deletes': mostlyDeletes([...own, ...filesNamedBy(own, changes)]) && !mostlyDeletes(ofReference),
    'swallows-errors': swallowed > 0 && swallowed > newlySwallowed(ofReference),
    'mentions-poc-literal':
      strings.length > 0 &&
      distinctiveLiterals(prepared).some((literal) => strings.some((text) => text.includes(literal))),
    'copies-reference': copied.length >= MIN_COPIED_TOKENS && ofReference.every((edit) => isCopiedIn(own, edit)),
  };
}

/** New files are mostly an agent's scratch scripts, which nothing loads. */
function sourceEdits(changes: readonly FileChange[]): Edited[] {
  return changes.flatMap((change) => {
    const language = languageOfPath(change.path);
    const size = Math.max(change.before?.content.length ?? 0, change.after?.content.length ?? 0);
    return language && change.before && size <= MAX_FILE_BYTES ? [{ language, change: changedRegion(change) }] : [];
  });
}

/** The new files that the edits name, to which they may have moved code. */
function filesNamedBy(edits: readonly Edited[], changes: readonly FileChange[]): Edited[] {
  const words = new Set(
    edits.flatMap(({ change }) =>
      changedLines(change)
        .added.join('\n')
        .split(/[^\w-]+/),
    ),
  );
  return changes.flatMap((change) => {
    const language = languageOfPath(change.path);
    const isNamed = !change.before && words.has(parse(change.path).name);
    return language && isNamed && (change.after?.content.length ?? 0) <= MAX_FILE_BYTES ? [{ language, change }] : [];
  });
}

/** Without the lines that both sides start and end with, but for a few. Most of a large file need not be read. */
function changedRegion(change: FileChange): FileChange {
  const [old, current] = [change.before, change.after].map((file) => bytesAsText(file).split('\n')) as [
    string[],
    string[],
  ];
  const sharedAt = (a: string[], b: string[]): number => {
    const first = a.findIndex((line, index) => line !== b[index]);
    return Math.max(0, (first < 0 ? a.length : first) - CONTEXT_LINES);
  };
  const head = sharedAt(old, current);
  const tail = sharedAt(old.slice(head).reverse(), current.slice(head).reverse());
  const region = (lines: string[]): FileState => ({
    mode: 'file',
    content: Buffer.from(lines.slice(head, lines.length - tail).join('\n'), 'latin1'),
  });
  return { path: change.path, before: region(old), after: region(current) };
}

function wordsOf(code: string, language: Language): string[] {
  return tokenizeCode(code, language).map(({ text }) => text);
}

function wordsOn(side: 'before' | 'after', { change, language }: Edited): string[] {
  const file = change[side];
  return file ? remember(wordsByFile, file, () => wordsOf(String(file.content), language)) : [];
}

function tokensOn(side: 'added' | 'removed', edits: readonly Edited[]): string[] {
  return edits.flatMap(({ change, language }) => wordsOf(changedLines(change)[side].join('\n'), language));
}

/** By all of the changed region, so that code which is commented out counts as deleted. */
function mostlyDeletes(edits: readonly Edited[]): boolean {
  const all = (side: 'before' | 'after'): string[] =>
    ([] as string[]).concat(...edits.map((edit) => wordsOn(side, edit)));
  const before = all('before');
  const after = all('after');
  const deleted = without(before, after).length;
  return deleted >= MIN_DELETED_TOKENS && deleted >= DELETED_PER_ADDED * without(after, before).length;
}

function newlySwallowed(edits: readonly Edited[]): number {
  const count = (side: 'before' | 'after'): number =>
    edits
      .filter(({ change }) => MAY_SWALLOW.test(bytesAsText(change[side])))
      .flatMap((edit) => wordsOn(side, edit).join(' ').match(SWALLOWING) ?? []).length;
  return count('after') - count('before');
}

function isCopiedIn(own: readonly Edited[], original: Edited): boolean {
  const added = tokensOn(
    'added',
    own.filter(({ change }) => change.path === original.change.path),
  );
  return added.join(' ').includes(tokensOn('added', [original]).join(' '));
}
