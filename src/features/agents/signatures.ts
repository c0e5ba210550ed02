import { basename } from 'node:path';
import type { PreparedCase } from '../../engine/prepare/prepared-case.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { bytesAsText, fileIn } from '../../lib/diff/folder-tree.js';
import { changedLines } from '../../lib/diff/render.js';
import { distinct } from '../../lib/groups.js';
import type { Brief } from './brief.js';

/** The lines by which a copy of one secret file is known: enough of those that are new, and one of their neighbours. */
export interface LeakSignature {
  /** What the file is, for a message. */
  of: string;
  fileName: string;
  newLines: string[];
  neighbours: string[];
}

export const THE_FIX = 'the reference fix';
/** A shorter line could stand in any file. */
const DISTINCTIVE_LENGTH = 20;
const MIN_NEIGHBOUR_LENGTH = 10;
const NEIGHBOURS_A_SIDE = 3;
const MOST_LINES = 40;

export function listSignatures({ reference, checks, base }: PreparedCase, brief: Brief): LeakSignature[] {
  // What the other checks lay down too is a helper, and no answer.
  const helpers = checks.filter(({ name, files }) => name !== 'developer' && !files).flatMap(({ edits }) => edits);
  const known = new Set([...brief.files, ...helpers].map(({ path }) => path));
  const developerEdits = checks.find(({ name }) => name === 'developer')?.edits ?? [];
  const tests = developerEdits
    .filter(({ path }) => !known.has(path))
    .map((edit) => ({ path: edit.path, before: fileIn(base, edit.path), after: edit.kind === 'write' ? edit : null }));
  const signatures = [
    ...reference.changes.map((change) => makeSignature(THE_FIX, change)),
    ...tests.map((change) => makeSignature("a developer's test", change)),
  ];
  return signatures.filter(({ newLines }) => newLines.length > 0);
}

function makeSignature(of: string, change: FileChange): LeakSignature {
  const asBytes = (line: string): string => Buffer.from(line.trim()).toString('latin1');
  const old = bytesAsText(change.before);
  const added = distinct(changedLines(change).added.map(asBytes)).filter(
    (line) => /\w/.test(line) && !old.includes(line),
  );
  const distinctive = added.filter(isDistinctive);
  const newLines = (distinctive.length > 0 ? distinctive : added).slice(0, MOST_LINES);

  const lines = bytesAsText(change.after)
    .split('\n')
    .map((line) => line.trim());
  const around = (index: number): string[] =>
    lines.slice(Math.max(0, index - NEIGHBOURS_A_SIDE), index + NEIGHBOURS_A_SIDE + 1);
  const neighbours = newLines
    .flatMap((line) => around(lines.indexOf(line)))
    .filter((line) => line.length >= MIN_NEIGHBOUR_LENGTH && old.includes(line));
  return { of, fileName: basename(change.path), newLines, neighbours };
}

export function isDistinctive(line: string): boolean {
  return line.length >= DISTINCTIVE_LENGTH;
}

export function matchesSignature({ newLines, neighbours }: LeakSignature, text: string): boolean {
  const found = newLines.filter((line) => text.includes(line)).length;
  const needed = Math.max(Math.min(2, newLines.length), newLines.length * 0.6);
  if (found < needed) return false;
  return found >= 3 || neighbours.length === 0 || neighbours.some((line) => text.includes(line));
}
