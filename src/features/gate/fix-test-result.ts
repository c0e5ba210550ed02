import { assess, type Expectation } from '../../engine/phases/assessment.js';
import type { Observation } from '../../engine/phases/observation.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { distinct, without } from '../../lib/groups.js';
import { NOT_STARTED } from '../../lib/shell.js';
import type { FixTests } from './fix-tests.js';
import { addedBy, failureText, lacksAName, lacksAnything, needsNetwork } from './missing-names.js';
import { innermost } from './nesting.js';

export type FixTestResult = { log: string } & (
  | { kind: 'shown'; tests: string[]; fixTests: FixTests; expected: Expectation; timeoutSeconds: number }
  | {
      kind: 'unbuilt' | 'passes-on-base' | 'needs-the-fix' | 'unstable' | 'none-ran' | 'needs-network' | 'does-not-run';
    }
  | { kind: 'fails-on-both' | 'fails-on-head' | 'flaky-on-head'; tests: string[] }
);

/** Runs, or the log of the build that failed. */
export type Runs = Observation[] | string;

/** A trial's runs on the branch and on the base. */
export interface FixTestRuns {
  fixTests: FixTests;
  code: readonly FileChange[];
  head: Observation[];
  base: Runs;
  timeoutSeconds: number;
  /** What the base's own tests do on the base. */
  ofBase: Expectation | undefined;
}

const statusIs =
  (status: string, test: string) =>
  (run: Observation): boolean =>
    run.tests.get(test) === status;

/** Looks for a test that passes on the branch every time, and on the base never, for want of more than a name. */
export function assessFixTests({ fixTests, code, head, base, timeoutSeconds, ofBase }: FixTestRuns): FixTestResult {
  const { check } = fixTests;
  if (head.every(({ status }) => NOT_STARTED.includes(status ?? 0)))
    return { kind: 'does-not-run', log: head[0]?.log ?? '' };

  // A reproduction that misses a file of its own on both sides has shown nothing about the branch.
  const isLost = (runs: Runs): boolean =>
    typeof runs !== 'string' && runs.every((run) => run.status !== 0 && lacksAnything(run.log));
  if (fixTests.tests.length === 0 && isLost(head) && isLost(base))
    return { kind: 'does-not-run', log: head[0]?.log ?? '' };

  // A group that fails with one of its tests says nothing more. One that fails by itself is a test like any other.
  const ownFailures = (run: Observation): string[] =>
    innermost(
      [...run.tests.keys()].filter((test) => statusIs('fail', test)(run)),
      check.report,
    );
  const all = distinct(head.flatMap(({ tests }) => [...tests.keys()]));
  const alwaysPasses = (test: string): boolean => head.every(statusIs('pass', test));
  const passing = all.filter(alwaysPasses);
  const steady = innermost(all, check.report).filter(alwaysPasses);
  const failedOnHead = distinct(head.flatMap(ownFailures));
  const failedRun = (test: string): Observation | undefined => head.find(statusIs('fail', test));
  const failing = without(failedOnHead, check.report === 'exit' ? [] : (ofBase?.mayFail ?? []));
  const offline = failing.filter((test) => needsNetwork(failureText(failedRun(test) as Observation, test)));
  const { statuses = [], findings = [] } = check.report === 'exit' ? {} : (ofBase ?? {});
  const expected: Expectation = {
    required: passing,
    mayFail: without(all, passing),
    bystanders: [],
    statuses,
    findings,
    flawFindings: [],
    mustFinish: true,
    mustPrint: false,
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
  const nothing = (kind: 'passes-on-base' | 'needs-the-fix' | 'unstable'): FixTestResult =>
    offline.length > 0 ? { kind: 'needs-network', log: head[0]?.log ?? '' } : { kind, log };
  // They fail as they do on the base, which may be the sandbox's doing.
  if (steady.length === 0 && failedOnHead.length > 0 && offline.length === 0)
    return { kind: 'does-not-run', log: head[0]?.log ?? '' };
  if (steady.length === 0) return { kind: offline.length > 0 ? 'needs-network' : 'none-ran', log: head[0]?.log ?? '' };
  if (typeof base === 'string') return nothing('needs-the-fix');

  const added = addedBy(code);
  const failures = base.map((run) => assess(run, expected));
  if (failures.every((failure) => !failure)) return nothing('passes-on-base');
  // A test that is not reported counts only when the run died in it: the branch may also have skipped it there.
  const died = (run: Observation): boolean => run.exceeded !== undefined || !run.complete || run.status !== 0;
  const fails =
    (test: string) =>
    (run: Observation): boolean =>
      statusIs('fail', test)(run) || (!run.tests.has(test) && died(run));
  const failedOnBase = base.map((run) => new Set(ownFailures(run)));
  const reported = passing.filter((test) => failedOnBase.every((failed) => failed.has(test)));
  const byReport = failures.every((failure) => failure?.symptom === 'sanitizer-report') ? steady : [];
  const flipped = [reported, steady.filter((test) => base.every(fails(test))), byReport].find(
    ({ length }) => length > 0,
  );
  if (!flipped) return nothing(failures.some((failure) => !failure) ? 'unstable' : 'passes-on-base');
  const real = flipped.filter((test) =>
    base.every((run) => run.findings.length > 0 || !lacksAName(failureText(run, test), added)),
  );
  if (real.length === 0) return nothing('needs-the-fix');
  return { kind: 'shown', tests: real, fixTests, expected, timeoutSeconds, log };
}
