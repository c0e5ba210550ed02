import { posix } from 'node:path';
import { changesToBuild } from '../../engine/admission/admission.js';
import { assess } from '../../engine/phases/assessment.js';
import { languageOfPath } from '../../languages/index.js';
import { edited, lineAt } from '../../languages/syntax/edits.js';
import { separableHunks } from '../../languages/syntax/hunks.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { bytesAsText } from '../../lib/diff/folder-tree.js';
import { workInOrder } from '../../lib/pool.js';
import { secondsLeft, withDeadline } from '../../platform/host/deadline.js';
import type { ValidatedBase } from './base-controls.js';
import type { BranchChanges } from './branch-changes.js';
import type { FixTestResult } from './fix-test-result.js';
import { runBaseTests } from './regression.js';
import { runFixTests } from './run-fix-tests.js';

export interface RevertedHunk {
  file: string;
  /** In the branch's version of the file. */
  line: number;
  /** Without it, the code does not build or a test fails. Null when it was not tried. */
  needed: boolean | null;
}

interface Reversion {
  change: FileChange;
  line: number;
}

const MOST_REVERTED = 20;
/** The verdict is known by now, and a caller may be waiting for this list before it shows either. */
const MOST_SECONDS = 60;

/** Reverts each hunk of code in turn, and runs the branch's tests and the base's. */
export async function revertEachHunk(
  validated: ValidatedBase,
  branch: BranchChanges,
  { fixTests, expected, timeoutSeconds }: Extract<FixTestResult, { kind: 'shown' }>,
  { jobs, accepted }: { jobs: number; accepted: readonly string[] },
): Promise<RevertedHunk[]> {
  const isNeeded = async (reverted: FileChange): Promise<boolean> => {
    const reverting = (changes: readonly FileChange[]): FileChange[] =>
      changes.map((one) => (one.path === reverted.path ? reverted : one));
    const runs = await runFixTests(validated, reverting(branch.code), fixTests, 1, timeoutSeconds);
    if (typeof runs === 'string' || runs.some((run) => assess(run, expected))) return true;
    const { broken } = await runBaseTests(withoutChallenge(validated), reverting(changesToBuild(branch)), []);
    return broken.some((test) => !accepted.includes(test));
  };
  const reversions = branch.code.flatMap(listReversions);
  const hunks: RevertedHunk[] = [];
  const tryInTime = async (reversion: Reversion): Promise<boolean | null> => {
    // Without its only hunk, the branch is the base.
    if (reversions.length === 1 && branch.code.length === 1) return true;
    if (reversions.indexOf(reversion) >= MOST_REVERTED || secondsLeft() <= 0) return null;
    return isNeeded(reversion.change).catch((error) => {
      if (secondsLeft() > 0) throw error;
      return null;
    });
  };
  const work = async (reversion: Reversion): Promise<RevertedHunk> => ({
    file: posix.relative(validated.plan.dir, reversion.change.path),
    line: reversion.line,
    needed: await tryInTime(reversion),
  });
  await withDeadline(MOST_SECONDS, () => workInOrder(reversions, jobs, work, (hunk) => void hunks.push(hunk)));
  return hunks;
}

function listReversions(change: FileChange): Reversion[] {
  const { path, before, after } = change;
  const language = languageOfPath(path);
  if (!language) return [];
  if (!before || !after) return [{ change: { ...change, after: before }, line: 1 }];
  const old = bytesAsText(before);
  const current = bytesAsText(after);
  return separableHunks(old, current, language).map((hunk) => {
    const text = edited(current, [{ ...hunk.after, text: old.slice(hunk.before.start, hunk.before.end) }]);
    return {
      change: { ...change, after: { ...after, content: Buffer.from(text, 'latin1') } },
      line: lineAt(current, hunk.after.start),
    };
  });
}

/** These runs decide no verdict. */
function withoutChallenge(validated: ValidatedBase): ValidatedBase {
  const { regression } = validated.controls.checks;
  const checks = regression ? { regression: { ...regression, challenge: undefined } } : {};
  return { ...validated, controls: { ...validated.controls, checks } };
}
