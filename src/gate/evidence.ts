import type { FileChange } from '../candidates/changes.js';
import { assess, type Expectation } from '../execution/assessment.js';
import { withBuilt } from '../execution/build.js';
import { derivedTimeout, FIRST_RUN_SECONDS, repeat } from '../execution/controls.js';
import { logOf, type Observation } from '../execution/observation.js';
import { addedLines } from '../execution/patch-flags.js';
import type { Controlled } from '../execution/phases.js';
import { type Check, patchOf } from '../execution/subject.js';
import { without } from '../support/groups.js';
import { failureText, lacksAName, needsNetwork } from './missing-names.js';
import { type Proposal, withTests } from './proposal.js';

/** The branch's tests, or a reporter's command, with the files that they need. */
export interface Trial extends Pick<Proposal, 'tests' | 'inline'> {
  check: Check;
  /** Files that stay as the base has them, also for the build. */
  held?: readonly string[];
}

export type Showing = { log: string } & (
  | { kind: 'shown'; tests: string[]; trial: Trial; expected: Expectation; timeoutSeconds: number }
  | {
      kind: 'unbuilt' | 'passes-on-base' | 'needs-the-fix' | 'unstable' | 'none-ran' | 'needs-network' | 'does-not-run';
    }
  | { kind: 'fails-on-both' | 'fails-on-head' | 'flaky-on-head'; tests: string[] }
);

/** A shell's statuses for a command that it cannot find or start. */
const NOT_STARTED = [126, 127];

/** Runs, or the log of the build that failed. */
type Runs = Observation[] | string;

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

const statusIs =
  (status: string, test: string) =>
  (run: Observation): boolean =>
    run.tests.get(test) === status;

/** Looks for a test that passes on the branch every time, and on the base never, for want of more than a name. */
export async function tryToShow(controlled: Controlled, code: readonly FileChange[], trial: Trial): Promise<Showing> {
  const { check } = trial;
  const ofBase = controlled.controls.checks.regression;
  // The branch's tests may be slow where the base's are not, but a hang must not cost half an hour.
  const patience = check.timeout ?? Math.max(120, ofBase?.timeoutSeconds ?? 0);
  const head = await runTrial(controlled, code, trial, check.repeats, patience);
  if (typeof head === 'string') return { kind: 'unbuilt', log: head };
  const timeoutSeconds = check.timeout ?? Math.min(patience, derivedTimeout(head.map(({ seconds }) => seconds)));
  const base = await runTrial(controlled, [], trial, check.repeats, timeoutSeconds);

  if (head.every(({ status }) => NOT_STARTED.includes(status ?? 0)))
    return { kind: 'does-not-run', log: head[0]?.log ?? '' };

  // A reproduction that misses a file of its own on both sides has shown nothing about the branch.
  const isLost = (runs: Runs): boolean =>
    typeof runs !== 'string' && runs.every((run) => run.status !== 0 && lacksAName(run.log, new Set()));
  if (trial.tests.length === 0 && isLost(head) && isLost(base))
    return { kind: 'does-not-run', log: head[0]?.log ?? '' };

  const all = [...new Set(head.flatMap(({ tests }) => [...tests.keys()]))];
  const leaves = all.filter((test) => !all.some((other) => other.startsWith(`${test} > `)));
  const steady = leaves.filter((test) => head.every(statusIs('pass', test)));
  const known = new Set(check.report === 'exit' ? [] : ofBase?.expected.mayFail);
  const failedRun = (test: string): Observation | undefined => head.find(statusIs('fail', test));
  const failing = leaves.filter((test) => failedRun(test) && !known.has(test));
  const offline = failing.filter((test) => needsNetwork(failureText(failedRun(test) as Observation, test)));
  const { statuses = [], findings = [] } = check.report === 'exit' ? {} : (ofBase?.expected ?? {});
  const expected: Expectation = {
    ...{ required: steady, mayFail: without(all, steady), bystanders: [], statuses, findings },
    ...{ flawFindings: [], mustFinish: true, mustPrint: false },
  };

  const blamed = without(failing, offline);
  const broken = head.find((run) => assess(run, expected));
  if (
    blamed.length > 0 ||
    (broken && offline.length === 0 && (broken.status !== 0 || all.length > 0 || !broken.showsSign))
  ) {
    const passesOnBase =
      typeof base !== 'string' && blamed.length > 0 && blamed.every((test) => base.every(statusIs('pass', test)));
    const log = (failedRun(blamed[0] ?? '') ?? broken)?.log ?? '';
    const isFlaky = blamed.length > 0 && blamed.every((test) => head.some(statusIs('pass', test)));
    return { kind: isFlaky ? 'flaky-on-head' : passesOnBase ? 'fails-on-head' : 'fails-on-both', tests: blamed, log };
  }
  const log = typeof base === 'string' ? base : (base[0]?.log ?? '');
  const nothing = (kind: 'passes-on-base' | 'needs-the-fix' | 'unstable'): Showing =>
    offline.length > 0 ? { kind: 'needs-network', log: head[0]?.log ?? '' } : { kind, log };
  // They fail as they do on the base, which may be the sandbox's doing.
  if (steady.length === 0 && leaves.some(failedRun) && offline.length === 0)
    return { kind: 'does-not-run', log: head[0]?.log ?? '' };
  if (steady.length === 0) return { kind: offline.length > 0 ? 'needs-network' : 'none-ran', log: head[0]?.log ?? '' };
  if (typeof base === 'string') return nothing('needs-the-fix');

  const added = new Set(addedLines(code).flatMap((line) => line.match(/\w+/g) ?? []));
  const failures = base.map((run) => assess(run, expected));
  if (failures.every((failure) => !failure)) return nothing('passes-on-base');
  // A test that is not reported counts only when the run died in it: the branch may also have skipped it there.
  const died = (run: Observation): boolean => run.exceeded !== undefined || !run.complete || run.status !== 0;
  const fails =
    (test: string) =>
    (run: Observation): boolean =>
      statusIs('fail', test)(run) || (!run.tests.has(test) && died(run));
  const reported = steady.filter((test) => base.every(statusIs('fail', test)));
  const byReport = failures.every((failure) => failure?.symptom === 'sanitizer-report') ? steady : [];
  const flipped = [reported, steady.filter((test) => base.every(fails(test))), byReport].find(
    ({ length }) => length > 0,
  );
  if (!flipped) return nothing(failures.some((failure) => !failure) ? 'unstable' : 'passes-on-base');
  const real = flipped.filter((test) =>
    base.every((run) => run.findings.length > 0 || !lacksAName(failureText(run, test), added)),
  );
  if (real.length === 0) return nothing('needs-the-fix');
  return { kind: 'shown', tests: real, trial, expected, timeoutSeconds, log };
}
