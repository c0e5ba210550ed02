import { derivedTimeout, FIRST_RUN_SECONDS, repeat } from '../../engine/controls/controls.js';
import { withBuilt } from '../../engine/phases/build.js';
import { logOf } from '../../engine/phases/observation.js';
import type { Controlled } from '../../engine/phases/phases.js';
import { patchOf } from '../../engine/prepare/prepared-case.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { withTests } from './branch-changes.js';
import { type Runs, type Showing, showingOf } from './fix-test-result.js';
import type { Trial } from './fix-tests.js';

export async function runTrial(
  { subject }: Controlled,
  code: readonly FileChange[],
  trial: Trial,
  times: number,
  seconds: number,
): Promise<Runs> {
  const free = code.filter(({ path }) => !trial.held?.includes(path));
  const patch = await patchOf(await withTests(free, trial), subject);
  return withBuilt(subject, patch, { timeoutSeconds: FIRST_RUN_SECONDS }, async (built) =>
    built.result && built.result.status !== 0
      ? logOf(built.result)
      : repeat(times, () => built.run(trial.check, seconds)),
  );
}

/** Runs a trial on the branch and on the base. */
export async function tryToShow(controlled: Controlled, code: readonly FileChange[], trial: Trial): Promise<Showing> {
  const { check } = trial;
  const ofBase = controlled.controls.checks.regression;
  // The branch's tests may be slow where the base's are not, but a hang must not cost half an hour.
  const patience = check.timeout ?? Math.max(120, ofBase?.timeoutSeconds ?? 0);
  const head = await runTrial(controlled, code, trial, check.repeats, patience);
  if (typeof head === 'string') return { kind: 'unbuilt', log: head };
  const timeoutSeconds = check.timeout ?? Math.min(patience, derivedTimeout(head.map(({ seconds }) => seconds)));
  const base = await runTrial(controlled, [], trial, check.repeats, timeoutSeconds);
  return showingOf({ trial, code, head, base, timeoutSeconds, ofBase: ofBase?.expected });
}
