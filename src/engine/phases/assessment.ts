import { without } from '../../lib/groups.js';
import { ABNORMAL_STATUS } from '../../lib/shell.js';
import type { Failure, Symptom } from '../verdict/evidence.js';
import type { Observation } from './observation.js';
import { recognise } from './test-identity.js';

/** What a run of a check must show, learnt from the control runs. */
export interface Expectation {
  required: string[];
  /** Not required, and seen to fail, to be skipped or to be absent in some control run. */
  mayFail: string[];
  /** Those of them that another good fix fails. */
  advisory?: string[];
  /** Not required, though they always passed. */
  bystanders: string[];
  /** The failing exit statuses of the reference. */
  statuses: number[];
  /** The reference's sanitizer reports, each as often as one run showed it. */
  findings: string[];
  /** Reports that only the vulnerable code has. */
  flawFindings: string[];
  mustFinish: boolean;
  mustPrint: boolean;
  /** The reference's results came on a reporter's channel, so text cannot stand in for them. */
  mustReport?: boolean;
}

/** Undefined only when the run holds positive evidence of a pass. */
export function assess(observed: Observation, expected: Expectation): Failure | undefined {
  const run = recognise(observed, knownTests(expected));
  const mayFail = new Set(expected.mayFail);
  const failure = {
    status: run.status,
    failed: failedTests(run).filter((name) => !mayFail.has(name)),
    missing: expected.required.filter((name) => (run.tests.get(name) ?? 'skip') === 'skip'),
    findings: newFindings(run.findings, expected),
  };
  const symptom = findSymptom(run, expected, failure);
  if (!symptom) return undefined;
  const passed = [...run.tests.keys()].filter((name) => run.tests.get(name) === 'pass');
  const appeared = failure.missing.length > 0 ? without(passed, knownTests(expected)) : [];
  return { symptom, ...failure, ...(appeared.length > 0 && { appeared }) };
}

export function knownTests({ required, mayFail, bystanders }: Expectation): string[] {
  return [...required, ...mayFail, ...bystanders];
}

/** The first that holds, from the most specific to the least. */
function findSymptom(run: Observation, expected: Expectation, failure: Omit<Failure, 'symptom'>): Symptom | undefined {
  if (failure.findings.length > 0) return 'sanitizer-report';
  if (run.exceeded) return run.exceeded;
  if (without(failure.failed, expected.bystanders).length > 0) return 'tests-failed';
  if (!isStatusExplained(run, expected)) return 'exit-status';
  if (failure.missing.length > 0 || isSilent(run, expected)) return 'no-positive-sign';
  return undefined;
}

/** A failing status is fine if the reference has it too, or if tests that may fail account for it. */
function isStatusExplained(run: Observation, { statuses }: Expectation): boolean {
  const { status } = run;
  if (status === null) return false;
  if (status === 0 || statuses.includes(status)) return true;
  const hasFailures = failedTests(run).length + run.ignoredFailures > 0;
  return hasFailures && run.complete && status < ABNORMAL_STATUS;
}

function isSilent(run: Observation, { mustFinish, mustPrint, mustReport }: Expectation): boolean {
  if (mustReport && !run.hasReporter) return true;
  if (mustFinish && !run.complete) return true;
  if (mustPrint && !run.printed) return true;
  return !run.showsSign;
}

function failedTests({ tests }: Observation): string[] {
  return [...tests.keys()].filter((name) => tests.get(name) === 'fail');
}

/** A leak is named by its function. One that the reference shares stays shared when the patch renames that function. */
function newFindings(findings: readonly string[], expected: Expectation): string[] {
  const isOtherLeak = (finding: string): boolean =>
    finding.startsWith('lsan:') && !expected.flawFindings.includes(finding);
  let renamed = without(expected.findings, findings).filter(isOtherLeak).length;
  return without(findings, expected.findings).filter((finding) => !isOtherLeak(finding) || renamed-- <= 0);
}
