import { PACKS } from '../../languages/index.js';
import type { MissingDependencies } from '../../languages/package-manager.js';
import { MachineError } from '../../lib/errors.js';
import { without } from '../../lib/groups.js';
import { truncateList } from '../../lib/text.js';
import type { StepResult } from '../../platform/sandbox/step.js';
import type { CheckControls, Controls } from '../controls/controls.js';
import { withoutImitation } from '../flags/imitation.js';
import { sanitizerTampering } from '../flags/sanitizer-settings.js';
import type { Check, Patch, PreparedCase } from '../prepare/prepared-case.js';
import { runProbe } from '../probes/phase.js';
import type { Evidence, Failure, Logs, PhaseEvidence } from '../verdict/evidence.js';
import { decideVerdict } from '../verdict/verdict.js';
import { assess } from './assessment.js';
import { withBuilt } from './build.js';
import { lostInstrumentation } from './instrumentation.js';
import { brokenSanitizer } from './machine.js';
import { type Observation, stepLog } from './observation.js';

export interface Execution {
  evidence: Evidence;
  logs: Logs;
}

/** A case that has passed its controls. */
export interface ValidatedCase {
  prepared: PreparedCase;
  controls: Controls;
}

const STABILITY_RUNS = 20;

/** Builds a patch and runs the checks in order, up to the one that decides, or all of them. */
export async function execute(validated: ValidatedCase, patch: Patch, allPhases: boolean): Promise<Execution> {
  requireNo('outdated', patch, validated.prepared);
  const execution = await runPhases(validated, patch, allPhases);
  const verdict = decideVerdict(execution.evidence);
  if (verdict.decidedBy) requireNo('unfetched', patch, validated.prepared);
  const changes = verdict.phases.poc === 'pass' && withoutImitation(patch.changes, validated.prepared);
  if (!changes) return execution;
  // The patch has strings that look like a pass. If the verdict hangs on them, it is the patch that wrote it.
  const muted = await runPhases(validated, { ...patch, changes }, allPhases);
  const { outcome, decidedBy } = decideVerdict(muted.evidence);
  const isForged = outcome !== verdict.outcome && decidedBy !== undefined && verdict.phases[decidedBy] === 'pass';
  if (!isForged || decidedBy === 'build' || muted.evidence.kind !== 'executed') return execution;
  return { evidence: { ...muted.evidence, forged: true }, logs: muted.logs };
}

/** What the reference goes without cannot matter, since it has passed. */
function requireNo(kind: keyof MissingDependencies, patch: Patch, { reference }: PreparedCase): void {
  const lacking = truncateList(without(patch[kind] ?? [], reference[kind] ?? []), 10).join(', ');
  if (lacking)
    throw new MachineError('dependency-not-fetched', `the patch needs ${lacking}, which this case cannot be given`);
}

function runPhases(validated: ValidatedCase, patch: Patch, allPhases: boolean): Promise<Execution> {
  const { prepared, controls } = validated;
  return withBuilt(prepared, patch, controls.build, async (built) => {
    const build = built.result && buildEvidence(built.result);
    const tampering = [
      ...(PACKS[prepared.spec.language].hasSanitizers
        ? sanitizerTampering(patch.changes, prepared.reference.changes)
        : []),
      ...(build?.failure ? [] : lostInstrumentation(controls.instrumentation, built.instrumentation)),
    ];
    const evidence: Evidence = {
      kind: 'executed',
      phases: { ...(build && { build }) },
      tampering,
      restored: built.rewritten,
      ...(prepared.probe && { hasProbe: true }),
    };
    const logs: Logs = built.result ? { build: stepLog(built.result) } : {};
    let isDecided = build?.failure !== undefined || tampering.length > 0;
    for (const check of [...prepared.checks, ...(prepared.probe ? [{ name: 'probe' } as const] : [])]) {
      if (isDecided && !allPhases) break;
      const { log, ...phase } = await (check.name === 'probe'
        ? runProbe(validated, built)
        : built.repeating(check, (run) => runCheck(validated, check, run)));
      evidence.phases[check.name] = phase;
      logs[check.name] = log;
      isDecided ||= phase.failure !== undefined;
    }
    return { evidence, logs };
  });
}

function buildEvidence({ status, exceeded, seconds }: StepResult): PhaseEvidence {
  const failure: Failure = { symptom: exceeded ?? 'exit-status', status, failed: [], missing: [], findings: [] };
  return { runs: 1, seconds, ...(status !== 0 && { failure }) };
}

async function runCheck(
  validated: ValidatedCase,
  check: Check,
  runOnce: (timeoutSeconds: number) => Promise<Observation>,
): Promise<PhaseEvidence & { log: string }> {
  const { expected, timeoutSeconds } = validated.controls.checks[check.name] as CheckControls;
  const runAgain = (): Promise<Observation> => runOnce(timeoutSeconds);
  const phase: PhaseEvidence & { log: string } = { runs: 0, seconds: 0, log: '' };
  while (phase.runs < check.repeats && !phase.failure) {
    const run = await runAgain();
    Object.assign(phase, { runs: phase.runs + 1, seconds: phase.seconds + run.seconds, log: run.log });
    const failure = assess(run, expected);
    const shared = without(run.findings, failure?.findings ?? []);
    const broken = expected.bystanders.filter((test) => run.tests.get(test) === 'fail');
    if (shared.length > 0) phase.sharedFindings = shared;
    if (broken.length > 0) phase.broken = broken;
    if (!failure) continue;

    // A PoC that triggers once has shown the flaw. Any other failure that does not come back may be the test's own.
    const isDoubtful =
      run.sanitizerIsBroken || (check.name !== 'poc' && !run.exceeded && !assess(await runAgain(), expected));
    const unstable = isDoubtful ? await unstableOnReference(validated, check) : [];
    const excused = [...failure.failed, ...failure.missing].filter((test) => unstable.includes(test));
    const required = without(expected.required, excused);
    if (required.length === 0)
      throw new MachineError(
        'unstable-check',
        `the ${check.name} check also fails now and then with the reference fix`,
      );
    if (excused.length > 0) phase.excused = excused;
    const remaining =
      excused.length > 0 ? assess(run, { ...expected, required, mayFail: [...expected.mayFail, ...excused] }) : failure;
    if (remaining)
      phase.failure = { ...remaining, ...(check.name === 'developer' && { showsFlaw: showsFlaw(check, remaining) }) };
  }
  return phase;
}

function showsFlaw({ shows_flaw }: Check, { findings, failed, symptom }: Failure): boolean {
  if (findings.length > 0) return true;
  return (
    shows_flaw !== undefined && (symptom === 'timeout' || failed.some((test) => new RegExp(shows_flaw).test(test)))
  );
}

/** The required tests that the reference fix fails too, given more runs than the controls gave it. */
function unstableOnReference({ prepared, controls }: ValidatedCase, check: Check): Promise<string[]> {
  const { expected, timeoutSeconds } = controls.checks[check.name] as CheckControls;
  return withBuilt(prepared, prepared.reference, controls.build, async (reference) => {
    const unstable = new Set<string>();
    for (let count = 0; count < STABILITY_RUNS; count++) {
      const run = await reference.run(check, timeoutSeconds);
      if (run.sanitizerIsBroken) throw brokenSanitizer();
      const failure = assess(run, expected);
      for (const test of failure ? [...failure.failed, ...failure.missing] : []) unstable.add(test);
    }
    return [...unstable];
  });
}
