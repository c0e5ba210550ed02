import { readFileSync, statSync } from 'node:fs';
import { basename, isAbsolute, posix, resolve } from 'node:path';
import { isCompiled } from '../../engine/phases/instrumentation.js';
import type { Check } from '../../engine/prepare/prepared-case.js';
import { editTo } from '../../engine/prepare/reference.js';
import { inFolder } from '../../languages/test-steps.js';
import type { FileChange, FileState } from '../../lib/diff/changes.js';
import { fileIn, subTree } from '../../lib/diff/folder-tree.js';
import { isWithin, lstatIfThere, unlessGone } from '../../lib/files.js';
import { distinct } from '../../lib/groups.js';
import type { Edit } from '../../platform/sandbox/edits.js';
import { changesUnder } from './branch.js';
import type { FixTests } from './fix-tests.js';
import type { GatePlan } from './plan.js';
import { filesOfReproduction } from './reproduction-files.js';

export interface Reproduction {
  command: string;
  expect: string | undefined;
  /** The project's folder in the user's working tree. */
  folder: string;
}

export interface PlannedReproduction extends FixTests {
  /** As the user wrote it. */
  command: string;
  flags: string[];
  notes: string[];
}

/** A file that the command names and the base lacks. */
interface BroughtFile {
  file: FileState;
  isOfBranch: boolean;
}

const MOST_NAMED = 5;
const MAX_FILE_BYTES = 64 * 1024 * 1024;
const OF_THE_SYSTEM = /^\/(usr|bin|sbin|lib\w*|etc|dev|proc|sys|opt)\//;
const MAY_BE_A_PATH = /[\w./@+-]+/g;

/**
 * The reproduction's own files are the base's. One that the command names and the base lacks comes along: from this
 * machine, or else from the branch.
 */
export function planReproduction(
  { trees: whole, settings, dir }: GatePlan,
  changes: readonly FileChange[],
  { command, expect, folder }: Reproduction,
): PlannedReproduction {
  const trees = { base: subTree(whole.base, dir), head: subTree(whole.head, dir) };
  const { run, edits, ofBranch } = bringFiles(command, folder, trees);
  const held = filesOfReproduction(run, trees.base, settings.protect);
  const edited = held.filter((path) => changesUnder(changes, dir).some((change) => change.path === path));
  const notes: string[] = [];
  if (edited.length > 0) {
    const advice = `If that is the code under test, say so on the base: protect: ["!${edited[0]}"].`;
    notes.push(
      `The reproduction ran without the branch's changes to ${edited.slice(0, MOST_NAMED).join(', ')}. ${advice}`,
    );
  }
  if (ofBranch.length > 0) notes.push(`The reproduction comes from the branch, so read it: ${ofBranch.join(', ')}.`);
  const laid = [...edits, ...held.map((path) => editTo(path, fileIn(trees.base, path)))];
  const check: Check = {
    name: 'poc',
    run: inFolder(dir, run),
    report: 'exit',
    expect,
    edits: laid.map((edit) => ({ ...edit, path: posix.join(dir, edit.path) })),
    repeats: settings.repeats,
    timeout: settings.timeout,
    from_fix: [],
  };
  const flags = edited.length > 0 ? ['edits-reproduction'] : [];
  return { command, tests: [], inlineTests: [], held: held.map((path) => posix.join(dir, path)), check, flags, notes };
}

/** The command with its paths as the sandbox has them, and the edits that put the files there. */
function bringFiles(
  command: string,
  folder: string,
  trees: GatePlan['trees'],
): { run: string; edits: Edit[]; ofBranch: string[] } {
  const edits: Edit[] = [];
  const ofBranch: string[] = [];
  const run = command.replace(MAY_BE_A_PATH, (word) => {
    const isInProject = isAbsolute(word) && isWithin(folder, word);
    const path = isInProject ? posix.relative(folder, word) || '.' : posix.normalize(word);
    const inSandbox = isInProject ? `./${path}` : word;
    const brought = findFile(path, folder, trees);
    if (!brought) return inSandbox;
    if (brought.isOfBranch) ofBranch.push(path);
    if (isOutside(path)) {
      const place = `.patchassay/poc/${edits.length}/${basename(path)}`;
      edits.push({ kind: 'write', path: place, ...brought.file });
      return `./${place}`;
    }
    // A program that the user once built here must not stand in for the one that we build.
    if (!isCompiled(brought.file)) edits.push({ kind: 'write', path, ...brought.file });
    return inSandbox;
  });
  return { run, edits, ofBranch: distinct(ofBranch) };
}

function findFile(path: string, folder: string, { base, head }: GatePlan['trees']): BroughtFile | undefined {
  if (OF_THE_SYSTEM.test(path)) return undefined;
  if (!isOutside(path) && base.read(path)) return undefined;
  const onDisk = resolve(folder, path);
  const added = isOutside(path) ? null : fileIn(head, path);
  // With the branch checked out, this machine's copy is the branch's too, and a link of the branch's may lead anywhere.
  if (added && lstatIfThere(onDisk)?.isSymbolicLink()) return { file: added, isOfBranch: true };
  const file = readFromDisk(onDisk) ?? added;
  return file ? { file, isOfBranch: added?.content.equals(file.content) === true } : undefined;
}

function isOutside(path: string): boolean {
  return isAbsolute(path) || path.startsWith('../');
}

function readFromDisk(file: string): FileState | undefined {
  const stats = unlessGone(() => statSync(file));
  if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
  return { mode: stats.mode & 0o100 ? 'executable' : 'file', content: readFileSync(file) };
}
