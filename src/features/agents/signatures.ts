import { basename, extname } from 'node:path';
import type { PreparedCase } from '../../engine/prepare/prepared-case.js';
import type { FileChange, FileTree } from '../../lib/diff/changes.js';
import { bytesAsText, fileIn } from '../../lib/diff/folder-tree.js';
import { changedLines } from '../../lib/diff/render.js';
import { distinct } from '../../lib/groups.js';
import { listBoilerplate } from './boilerplate.js';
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

export async function listSignatures(
  { reference, checks, base }: PreparedCase,
  brief: Brief,
): Promise<LeakSignature[]> {
  // What the other checks lay down too is a helper, and no answer.
  const helpers = checks.filter(({ name, files }) => name !== 'developer' && !files).flatMap(({ edits }) => edits);
  const known = new Set([...brief.files, ...helpers].map(({ path }) => path));
  const developerEdits = checks.find(({ name }) => name === 'developer')?.edits ?? [];
  const tests = developerEdits
    .filter(({ path }) => !known.has(path))
    .map((edit) => ({ path: edit.path, before: fileIn(base, edit.path), after: edit.kind === 'write' ? edit : null }));
  const signatures = await Promise.all([
    ...reference.changes.map(makeFixSignature),
    ...tests.map((change) => makeTestSignature(change, base)),
  ]);
  return signatures.filter(({ newLines }) => newLines.length > 0);
}

async function makeFixSignature(change: FileChange): Promise<LeakSignature> {
  const { added, code } = await listAddedLines(change);
  // A fix may do no more than import a safer library.
  return makeSignature(THE_FIX, change, code.length > 0 ? code : added, []);
}

/** A new test is mostly written like the project's own. What it shares with them is no secret, unless one has all of it. */
async function makeTestSignature(change: FileChange, base: FileTree): Promise<LeakSignature> {
  const { code } = await listAddedLines(change);
  const sameKind = code.length === 0 ? [] : base.paths().filter((path) => extname(path) === extname(change.path));
  const shared = new Set<string>();
  for (const path of sameKind) {
    const text = bytesAsText(fileIn(base, path));
    const held = code.filter((line) => text.includes(line));
    if (held.length < code.length) for (const line of held) shared.add(line);
  }
  const own = code.filter((line) => !shared.has(line));
  return makeSignature("a developer's test", change, own, [...shared]);
}

/** The lines that the file did not have, and those among them that are not boilerplate. One character a byte. */
async function listAddedLines(change: FileChange): Promise<{ added: string[]; code: string[] }> {
  const asBytes = (line: string): string => Buffer.from(line).toString('latin1');
  const old = bytesAsText(change.before);
  const boilerplate = await listBoilerplate(change.path, String(change.after?.content ?? ''));
  const lines = distinct(changedLines(change).added.map((line) => line.trim()));
  const added = lines.filter((line) => /\w/.test(line) && !old.includes(asBytes(line)));
  return { added: added.map(asBytes), code: added.filter((line) => !boilerplate.has(line)).map(asBytes) };
}

/** `shared` are other lines of the change, which are no secret. */
function makeSignature(of: string, change: FileChange, secret: string[], shared: readonly string[]): LeakSignature {
  const distinctive = secret.filter(isDistinctive);
  const newLines = (distinctive.length > 0 ? distinctive : secret).slice(0, MOST_LINES);

  const old = bytesAsText(change.before);
  const lines = bytesAsText(change.after)
    .split('\n')
    .map((line) => line.trim());
  const around = (index: number): string[] =>
    lines.slice(Math.max(0, index - NEIGHBOURS_A_SIDE), index + NEIGHBOURS_A_SIDE + 1);
  const neighbours = newLines
    .flatMap((line) => around(lines.indexOf(line)))
    .filter((line) => line.length >= MIN_NEIGHBOUR_LENGTH && (old.includes(line) || shared.includes(line)));
  // With nothing beside them, short lines could stand in any file.
  const isTelling = distinctive.length > 0 || neighbours.length > 0;
  return { of, fileName: basename(change.path), newLines: isTelling ? newLines : [], neighbours };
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
