import {
  type AddedNames,
  addedBy,
  failureText,
  lacksAName,
  lacksAnything,
} from '../../engine/controls/missing-names.js';
import { assess, type Expectation } from '../../engine/phases/assessment.js';
import { excerptOfLog, excerptOfRun } from '../../engine/phases/excerpt.js';
import { innermost, pathsInRuns } from '../../engine/phases/nesting.js';
import type { Observation } from '../../engine/phases/observation.js';
import { recogniseAll } from '../../engine/phases/test-identity.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { countWhere, distinct, without } from '../../lib/groups.js';
import { NOT_STARTED } from '../../lib/shell.js';
import type { TestStatus } from '../../lib/test-reports/report.js';
import type { FixTests } from './fix-tests.js';
import { needsNetwork } from './network-errors.js';

export type FixTestResult = Assessed & { excerpt: string };

type Assessed = { log: string } & (
  | {
      kind: 'shown';
      tests: string[];
      /** With those that only a crash or a hang kept from passing. */
      flipped: string[];
      fixTests: FixTests;
      expected: Expectation;
      timeoutSeconds: number;
    }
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

/** What the runs on the branch showed. */
interface OnBranch {
  /** Every test that was reported. */
  all: string[];
  /** Those that passed every time, and those among them that are no group. */
  passing: string[];
  steady: string[];
  failed: string[];
  /** Of the failed ones, those that passed on the base or are new: for want of a network, or for another reason. */
  offline: string[];
  blamed: string[];
  expected: Expectation;
}

/** Looks for a test that passes on the branch every time, and never on the base, where more than a name is missing. */
export function assessFixTests(observed: FixTestRuns): FixTestResult {
  const runs = withSharedNames(observed);
  const result = assessRuns(runs);
  const failed = 'tests' in result ? result.tests : [];
  const run = [...runs.head, ...(typeof runs.base === 'string' ? [] : runs.base)].find(({ log }) => log === result.log);
  return { ...result, excerpt: run ? excerptOfRun(run, failed) : excerptOfLog(result.log) };
}

function assessRuns(runs: FixTestRuns): Assessed {
  const log = runs.head[0]?.log ?? '';
  if (!didRun(runs)) return { kind: 'does-not-run', log };

  const onBranch = summariseBranch(runs);
  const failure = findFailureOnBranch(runs, onBranch);
  if (failure) return failure;

  const result = onBranch.steady.length > 0 ? compareWithBase(runs, onBranch) : undefined;
  if (result?.kind === 'shown') return result;
  if (onBranch.offline.length > 0) return { kind: 'needs-network', log };
  // Tests that fail as they do on the base may owe that to the sandbox.
  return result ?? { kind: onBranch.failed.length > 0 ? 'does-not-run' : 'none-ran', log };
}

function withSharedNames(runs: FixTestRuns): FixTestRuns {
  const { head, base } = runs;
  if (typeof base === 'string') return { ...runs, head: recogniseAll(head) };
  const all = recogniseAll([...head, ...base]);
  return { ...runs, head: all.slice(0, head.length), base: all.slice(head.length) };
}

function didRun({ fixTests, head, base }: FixTestRuns): boolean {
  if (head.every(({ status }) => NOT_STARTED.includes(status ?? 0))) return false;
  // A reproduction that misses a file of its own on both sides has shown nothing about the branch.
  const lacksAFile = (side: Runs): boolean =>
    typeof side !== 'string' && side.every((run) => run.status !== 0 && lacksAnything(run.log));
  const bringsTests = fixTests.tests.length + fixTests.inlineTests.length > 0;
  return bringsTests || !lacksAFile(head) || !lacksAFile(base);
}

function summariseBranch({ fixTests, head, ofBase }: FixTestRuns): OnBranch {
  const { report } = fixTests.check;
  const all = distinct(head.flatMap(({ tests }) => [...tests.keys()]));
  const alwaysPasses = (test: string): boolean => head.every(hasStatus('pass', test));
  const passing = all.filter(alwaysPasses);
  const failed = distinct(head.flatMap(ownFailures));
  // A command as a whole shares nothing with the base's tests.
  const tolerated = report === 'exit' ? undefined : ofBase;
  const failing = without(failed, tolerated?.mayFail ?? []);
  const offline = failing.filter((test) => {
    const run = head.find(hasStatus('fail', test)) as Observation;
    return needsNetwork(failureText(run, test));
  });
  const expected: Expectation = {
    required: passing,
    mayFail: without(all, passing),
    bystanders: [],
    statuses: tolerated?.statuses ?? [],
    findings: tolerated?.findings ?? [],
    flawFindings: [],
    mustFinish: true,
    mustPrint: false,
  };
  const steady = innermost(all, pathsInRuns(head)).filter(alwaysPasses);
  return { all, passing, steady, failed, offline, blamed: without(failing, offline), expected };
}

function findFailureOnBranch({ head, base }: FixTestRuns, onBranch: OnBranch): Assessed | undefined {
  const { all, blamed, offline, expected } = onBranch;
  const [first] = blamed;
  if (first !== undefined) {
    const { log } = head.find(hasStatus('fail', first)) as Observation;
    const isFlaky = blamed.every((test) => head.some(hasStatus('pass', test)));
    if (isFlaky) return { kind: 'flaky-on-head', tests: blamed, log };
    const passesOnBase = typeof base !== 'string' && blamed.every((test) => base.every(hasStatus('pass', test)));
    return { kind: passesOnBase ? 'fails-on-head' : 'fails-on-both', tests: blamed, log };
  }
  // No test is to blame, but the run as a whole may be: it crashed, or was cut off.
  const failedRun = head.find((run) => assess(run, expected));
  if (!failedRun || offline.length > 0) return undefined;
  const ranNothing = failedRun.status === 0 && all.length === 0 && failedRun.showsSign;
  return ranNothing ? undefined : { kind: 'fails-on-both', tests: [], log: failedRun.log };
}

function compareWithBase(runs: FixTestRuns, onBranch: OnBranch): Assessed {
  const { fixTests, code, base, timeoutSeconds, ofBase } = runs;
  if (typeof base === 'string') return { kind: 'needs-the-fix', log: base };
  const log = base[0]?.log ?? '';
  const { expected } = onBranch;
  const passingRuns = countWhere(base, (run) => !assess(run, expected));
  if (passingRuns === base.length) return { kind: 'passes-on-base', log };

  const flipped = findFailingOnBase(base, onBranch);
  if (flipped.length === 0) return { kind: passingRuns > 0 ? 'unstable' : 'passes-on-base', log };

  const added = addedBy(code);
  const tests = flipped.filter((test) => base.every((run) => isRealFailure(run, test, added)));
  if (tests.length === 0) return { kind: 'needs-the-fix', log };
  // A crash or a hang takes the file's old tests with it, which are not what shows the flaw.
  const fresh = without(tests, ofBase?.required ?? []);
  const isFatal = base.some((run) => tests.some((test) => !run.tests.has(test)));
  return {
    kind: 'shown',
    tests: isFatal && fresh.length > 0 ? fresh : tests,
    flipped,
    fixTests,
    expected,
    timeoutSeconds,
    log,
  };
}

/** Of the tests that pass on the branch, those that fail on the base every time, by the plainest sign that there is. */
function findFailingOnBase(base: readonly Observation[], onBranch: OnBranch): string[] {
  const { passing, steady, expected } = onBranch;
  const failedByRun = base.map((run) => new Set(ownFailures(run)));
  const reported = passing.filter((test) => failedByRun.every((failed) => failed.has(test)));
  if (reported.length > 0) return reported;

  const fatal = steady.filter((test) => base.every((run) => run.tests.get(test) === 'fail' || diedBefore(run, test)));
  if (fatal.length > 0) return fatal;

  const alwaysHasFindings = base.every((run) => assess(run, expected)?.symptom === 'sanitizer-report');
  return alwaysHasFindings ? steady : [];
}

/** A test that is not reported counts only when the run died: the branch may also have skipped it there. */
function diedBefore(run: Observation, test: string): boolean {
  const died = run.exceeded !== undefined || !run.complete || run.status !== 0;
  return died && !run.tests.has(test);
}

function isRealFailure(run: Observation, test: string, added: AddedNames): boolean {
  return run.findings.length > 0 || !lacksAName(failureText(run, test), added);
}

/** A group that fails with one of its tests says nothing more. One that fails by itself is a test like any other. */
function ownFailures(run: Observation): string[] {
  const failed = [...run.tests.keys()].filter((test) => run.tests.get(test) === 'fail');
  return innermost(failed, run.paths);
}

function hasStatus(status: TestStatus, test: string): (run: Observation) => boolean {
  return (run) => run.tests.get(test) === status;
}
