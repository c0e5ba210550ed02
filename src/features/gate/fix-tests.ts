import { readFileSync, statSync } from 'node:fs';
import { basename, isAbsolute, posix, resolve } from 'node:path';
import { isCompiled } from '../../engine/phases/instrumentation.js';
import type { ValidatedCase } from '../../engine/phases/phases.js';
import type { Check } from '../../engine/prepare/prepared-case.js';
import { editTo } from '../../engine/prepare/reference.js';
import type { FileChange, FileState } from '../../lib/diff/changes.js';
import { changedTree, fileIn } from '../../lib/diff/folder-tree.js';
import { isWithin, lstatIfThere, unlessGone } from '../../lib/files.js';
import type { Edit } from '../../platform/sandbox/edits.js';
import { type GatePlan, testCheck } from './base-case.js';
import type { BranchChanges } from './branch-changes.js';
import { filesOfReproduction } from './reproduction-files.js';

/** The branch's tests, or a reporter's command, with the files that they need. */
export interface FixTests extends Pick<BranchChanges, 'tests' | 'inline'> {
  check: Check;
  /** Files that stay as the base has them, also for the build. */
  held?: readonly string[];
}

export interface Reproduction {
  command: string;
  expect: string | undefined;
  /** The project's folder in the user's working tree. */
  folder: string;
}

const MOST_TRIED_ALONE = 5;
const MAX_FILE_BYTES = 64 * 1024 * 1024;
const OF_THE_SYSTEM = /^\/(usr|bin|sbin|lib\w*|etc|dev|proc|sys|opt)\//;

/** The branch's tests together. Then each file alone, since one that needs a new name can keep all from compiling. */
export function planFixTests(plan: GatePlan, { controls }: ValidatedCase, branchChanges: BranchChanges): FixTests[] {
  const { tests, inline } = branchChanges;
  const tree = changedTree(plan.trees.base, tests);
  const files = tests
    .filter(({ path, after }) => after && (plan.testPlan.holdsTests(path) || inline.includes(path)))
    .map(({ path }) => path);
  // The base may hold the test already, failing.
  const waitsForAFix = controls.checks.regression?.leftOut.some(({ why }) => why === 'fails-on-reference');
  if (!tests.some(({ after }) => after) && !waitsForAFix) return [];
  const isHelperChanged = tests.some(({ path, before, after }) => before && after && !files.includes(path));
  const alone = files.length > 1 ? files.slice(0, MOST_TRIED_ALONE) : [];
  return [
    { tests, inline, check: testCheck(plan, 'poc', isHelperChanged ? [] : files, tree) },
    ...alone.map((file) => ({
      tests: tests.filter(({ path }) => path === file || !files.includes(path)),
      inline,
      check: testCheck(plan, 'poc', [file], tree),
    })),
  ];
}

/**
 * The reproduction's own files are the base's. One that the command names and the base lacks comes along: from this
 * machine, or else from the branch.
 */
export function planReproduction(
  plan: GatePlan,
  changes: readonly FileChange[],
  { command, expect, folder }: Reproduction,
): FixTests & { flags: string[]; notes: string[] } {
  const { base, head } = plan.trees;
  const edits: Edit[] = [];
  const ofBranch = new Set<string>();
  const run = command.replace(/[\w./@+-]+/g, (word) => {
    const isOurs = isAbsolute(word) && isWithin(folder, word);
    const path = isOurs ? posix.relative(folder, word) || '.' : posix.normalize(word);
    const inSandbox = isOurs ? `./${path}` : word;
    const isOutside = isAbsolute(path) || path.startsWith('../');
    if (OF_THE_SYSTEM.test(path) || (!isOutside && base.read(path))) return inSandbox;
    const added = isOutside ? null : fileIn(head, path);
    // With the branch checked out, this machine's copy is the branch's too, and a link of the branch's may lead anywhere.
    const isLink = added && lstatIfThere(resolve(folder, path))?.isSymbolicLink();
    const file = (isLink ? undefined : onThisMachine(resolve(folder, path))) ?? added;
    if (file && added?.content.equals(file.content)) ofBranch.add(path);
    // A program that the user once built here must not stand in for the one that we build.
    if (!file || (!isOutside && isCompiled(file))) return inSandbox;
    const place = isOutside ? `.patchassay/poc/${edits.length}/${basename(path)}` : path;
    edits.push({ kind: 'write', path: place, ...file });
    return isOutside ? `./${place}` : inSandbox;
  });
  const held = filesOfReproduction(run, base, plan.settings.protect);
  edits.push(...held.map((path) => editTo(path, fileIn(base, path))));
  const edited = held.filter((path) => changes.some((change) => change.path === path));
  const notes = [
    edited.length > 0 &&
      `The reproduction ran without the branch's changes to ${edited.slice(0, 5).join(', ')}. If that is the code under test, say so on the base: protect: ["!${edited[0]}"].`,
    ofBranch.size > 0 && `The reproduction comes from the branch, so read it: ${[...ofBranch].join(', ')}.`,
  ].filter((note) => note !== false);
  const { settings } = plan;
  const check = {
    name: 'poc',
    run,
    report: 'exit',
    expect,
    edits,
    repeats: settings.repeats,
    timeout: settings.timeout,
  } as const;
  const flags = edited.length > 0 ? ['edits-reproduction'] : [];
  return { tests: [], inline: [], held, check: { ...check, from_fix: [] }, flags, notes };
}

function onThisMachine(file: string): FileState | undefined {
  const stats = unlessGone(() => statSync(file));
  if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
  return { mode: stats.mode & 0o100 ? 'executable' : 'file', content: readFileSync(file) };
}
