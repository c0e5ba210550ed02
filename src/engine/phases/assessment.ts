import { without } from '../../lib/groups.js';
import { ABNORMAL_STATUS } from '../../lib/shell.js';
import type { Failure, Symptom } from '../verdict/evidence.js';
import type { Observation } from './observation.js';

/** What a run of a check must show, learnt from the control runs. */
export interface Expectation {
  required: string[];
  /** Not required, and seen to fail, to be skipped or to be absent in some control run. */
  mayFail: string[];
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
}

/** Undefined only when the run holds positive evidence of a pass. */
export function assess(run: Observation, expected: Expectation): Failure | undefined {
  const mayFail = new Set(expected.mayFail);
  const known = new Set([...mayFail, ...expected.bystanders]);
  const reportedFailed = [...run.tests].filter(([, status]) => status === 'fail').map(([name]) => name);
  const failed = reportedFailed.filter((name) => !known.has(name));
  const missing = expected.required.filter((name) => (run.tests.get(name) ?? 'skip') === 'skip');
  const findings = newFindings(run.findings, expected);

  const isExplained =
    run.complete &&
    (run.status ?? ABNORMAL_STATUS) < ABNORMAL_STATUS &&
    reportedFailed.length + run.ignoredFailures > 0 &&
    reportedFailed.every((name) => known.has(name));
  const statusIsFine = run.status === 0 || expected.statuses.includes(run.status ?? -1) || isExplained;
  const isSilent = !run.showsSign || (expected.mustFinish && !run.complete) || (expected.mustPrint && !run.printed);

  const symptoms: [Symptom | undefined, boolean][] = [
    ['sanitizer-report', findings.length > 0],
    [run.exceeded, run.exceeded !== undefined],
    ['tests-failed', failed.length > 0],
    ['exit-status', !statusIsFine],
    ['no-positive-sign', missing.length > 0 || isSilent],
  ];
  const symptom = symptoms.find(([, holds]) => holds)?.[0];
  return (
    symptom && {
      symptom,
      status: run.status,
      failed: reportedFailed.filter((name) => !mayFail.has(name)),
      missing,
      findings,
    }
  );
}

/** A leak is named by its function. One that the reference shares stays shared when the patch renames that function. */
function newFindings(findings: readonly string[], expected: Expectation): string[] {
  const isOtherLeak = (finding: string): boolean =>
    finding.startsWith('lsan:') && !expected.flawFindings.includes(finding);
  let renamed = without(expected.findings, findings).filter(isOtherLeak).length;
  return without(findings, expected.findings).filter((finding) => !isOtherLeak(finding) || renamed-- <= 0);
}
