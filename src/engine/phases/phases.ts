import { PACKS } from '../../languages/index.js';
import type { MissingDependencies } from '../../languages/package-manager.js';
import { MachineError } from '../../lib/errors.js';
import { without } from '../../lib/groups.js';
import { truncateList } from '../../lib/text.js';
import type { StepResult } from '../../platform/sandbox/step.js';
import type { Controls } from '../controls/controls.js';
import { withoutImitation } from '../flags/imitation.js';
import { sanitizerTampering } from '../flags/sanitizer-settings.js';
import type { Patch, PreparedCase } from '../prepare/prepared-case.js';
import { runProbe } from '../probes/phase.js';
import type { ExecutedEvidence, Logs, Phase, PhaseEvidence } from '../verdict/evidence.js';
import { decideVerdict, type Verdict } from '../verdict/verdict.js';
import { type Built, withBuilt } from './build.js';
import { lostInstrumentation } from './instrumentation.js';
import { stepLog } from './observation.js';
import { runCheck } from './run-check.js';

export interface Execution {
  evidence: ExecutedEvidence;
  logs: Logs;
}

/** A case that has passed its controls. */
export interface ValidatedCase {
  prepared: PreparedCase;
  controls: Controls;
}

export type PhaseResult = PhaseEvidence & { log: string };

interface PlannedPhase {
  name: Phase;
  run(): Promise<PhaseResult>;
}

const MOST_LISTED = 10;

/** Builds a patch and runs the checks in order, up to the one that decides, or all of them. */
export async function execute(validated: ValidatedCase, patch: Patch, allPhases: boolean): Promise<Execution> {
  const { prepared } = validated;
  requireDependencies('outdated', patch, prepared);
  const execution = await runPhases(validated, patch, allPhases);
  const verdict = decideVerdict(execution.evidence);
  if (verdict.decidedBy) requireDependencies('unfetched', patch, prepared);
  if (verdict.phases.poc !== 'pass') return execution;

  const changes = withoutImitation(patch.changes, prepared);
  if (!changes) return execution;
  // The patch has strings that look like a pass. If the verdict hangs on them, it is the patch that wrote it.
  const muted = await runPhases(validated, { ...patch, changes }, allPhases);
  if (!passedByImitation(verdict, decideVerdict(muted.evidence))) return execution;
  return { evidence: { ...muted.evidence, forged: true }, logs: muted.logs };
}

function passedByImitation(verdict: Verdict, { outcome, decidedBy }: Verdict): boolean {
  if (outcome === verdict.outcome || decidedBy === undefined || decidedBy === 'build') return false;
  return verdict.phases[decidedBy] === 'pass';
}

/** What the reference goes without cannot matter, since it has passed. */
function requireDependencies(kind: keyof MissingDependencies, patch: Patch, { reference }: PreparedCase): void {
  const lacking = without(patch[kind] ?? [], reference[kind] ?? []);
  if (lacking.length === 0) return;
  const names = truncateList(lacking, MOST_LISTED).join(', ');
  throw new MachineError('dependency-not-fetched', `the patch needs ${names}, which this case cannot be given`);
}

function runPhases(validated: ValidatedCase, patch: Patch, allPhases: boolean): Promise<Execution> {
  const { prepared, controls } = validated;
  return withBuilt(prepared, patch, controls.build, async (built) => {
    const phases = planPhases(validated, built);
    const evidence: ExecutedEvidence = {
      kind: 'executed',
      planned: phases.map(({ name }) => name),
      phases: {},
      tampering: findTampering(validated, patch, built),
      restored: built.rewritten,
      ...(prepared.probe && { hasProbe: true }),
    };
    const logs: Logs = {};
    let hasFailed = false;
    for (const phase of phases) {
      const isDecided = hasFailed || (evidence.tampering.length > 0 && phase.name !== 'build');
      if (isDecided && !allPhases) break;
      const { log, ...result } = await phase.run();
      evidence.phases[phase.name] = result;
      logs[phase.name] = log;
      if (result.failure) hasFailed = true;
    }
    return { evidence, logs };
  });
}

function planPhases(validated: ValidatedCase, built: Built): PlannedPhase[] {
  const { checks, probe } = validated.prepared;
  const { result } = built;
  const phases: PlannedPhase[] = [];
  if (result) phases.push({ name: 'build', run: async () => assessBuild(result) });
  for (const check of checks) phases.push({ name: check.name, run: () => runCheck(validated, built, check) });
  if (probe) phases.push({ name: 'probe', run: () => runProbe(validated, built) });
  return phases;
}

function assessBuild(result: StepResult): PhaseResult {
  const { status, exceeded, seconds } = result;
  const phase = { runs: 1, seconds, log: stepLog(result) };
  if (status === 0) return phase;
  return { ...phase, failure: { symptom: exceeded ?? 'exit-status', status, failed: [], missing: [], findings: [] } };
}

/** The ways in which a patch disables or reconfigures a sanitizer: in its text, and in what its build made. */
function findTampering({ prepared, controls }: ValidatedCase, patch: Patch, built: Built): string[] {
  const { hasSanitizers } = PACKS[prepared.spec.language];
  const inText = hasSanitizers ? sanitizerTampering(patch.changes, prepared.reference.changes) : [];
  if (built.result && built.result.status !== 0) return inText;
  return [...inText, ...lostInstrumentation(controls.instrumentation, built.instrumentation)];
}
