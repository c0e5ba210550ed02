import type { FileChange } from '../candidates/changes.js';
import { withBuilt } from '../execution/build.js';
import { derivedTimeout, FIRST_RUN_SECONDS, repeat } from '../execution/controls.js';
import { logOf } from '../execution/observation.js';
import type { Controlled } from '../execution/phases.js';
import { patchOf } from '../execution/subject.js';
import { withTests } from './proposal.js';
import { type Runs, type Showing, showingOf } from './showing.js';
import type { Trial } from './trials.js';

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
