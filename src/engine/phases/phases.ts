import { PACKS } from '../../languages/index.js';
import { MachineError } from '../../lib/errors.js';
import { truncateList } from '../../lib/text.js';
import type { StepResult } from '../../platform/sandbox/step.js';
import { withChallenge } from '../challenge/phase.js';
import type { Controls } from '../controls/controls.js';
import { sanitizerTampering } from '../flags/sanitizer-settings.js';
import type { Patch, PreparedCase } from '../prepare/prepared-case.js';
import { runProbe } from '../probes/phase.js';
import type { ExecutedEvidence, Failure, Logs, Phase, PhaseEvidence } from '../verdict/evidence.js';
import { classifyFault } from '../verdict/faults.js';
import { decideVerdict, isNeutralised } from '../verdict/verdict.js';
import { type Built, withBuilt } from './build.js';
import { runWithGeneratedFiles } from './generated-files.js';
import { lostInstrumentation } from './instrumentation.js';
import { stepLog } from './observation.js';
import { findRenamedTests, requireOtherFailure } from './renamed-tests.js';
import { runCheck } from './run-check.js';

export interface Execution {
  evidence: ExecutedEvidence;
  logs: Logs;
  /** What the runner said about the failed tests, for each check that failed. It is not stored. */
  excerpts?: Logs;
}

/** A case that has passed its controls. */
export interface ValidatedCase {
  prepared: PreparedCase;
  controls: Controls;
}

export interface ExecutionRules {
  allPhases: boolean;
  /** The caller wants only the outcome, which no follow-up changes. */
  skipsFollowUp?: boolean;
}

export type PhaseResult = PhaseEvidence & { log: string; excerpt?: string };

interface PlannedPhase {
  name: Phase;
  run(): Promise<PhaseResult>;
  /** For a phase that can show the flaw on other inputs than the PoC's. */
  lookForFlaw?(): Promise<PhaseResult>;
}

const MOST_LISTED = 10;
const CAUSED_BY_ANY_STEP = ['sandbox-failed', 'system-error'];
const CAUSED_BY_A_PROBE = ['environment', 'unstable-check'];

/** Builds a patch and runs the checks in order, up to the one that decides, or all of them. */
export async function execute(validated: ValidatedCase, patch: Patch, rules: ExecutionRules): Promise<Execution> {
  const { prepared } = validated;
  const execution = await runWithGeneratedFiles(validated, patch, {
    run: (whole) => runPhases(validated, whole, rules),
    failBuild,
  });
  const verdict = decideVerdict(execution.evidence);
  if (verdict.decidedBy) requireDependencies(patch, execution.logs[verdict.decidedBy] ?? '', prepared);
  if (verdict.phases.poc !== 'pass') return execution;
  const renamed = findRenamedTests(validated, execution, patch);
  if (renamed) return requireOtherFailure(await execute(renamed.rest, patch, rules), renamed.tests);
  return execution;
}

/** A lack excuses only a failure that names it. What the reference goes without cannot matter, since it has passed. */
function requireDependencies({ lacking = [] }: Patch, log: string, { reference }: PreparedCase): void {
  const harmless = new Set(reference.lacking?.map(({ description }) => description));
  const missed = lacking.filter(({ description, explains }) => !harmless.has(description) && explains(log));
  if (missed.length === 0) return;
  const descriptions = missed.map(({ description }) => description);
  const names = truncateList(descriptions, MOST_LISTED).join('; ');
  throw new MachineError('dependency-not-fetched', `the patch needs ${names}`);
}

/**
 * A patch can cause what looks like a fault of the machine: it can print a sanitizer's complaint, or leave a tree in
 * which no step starts. So such a fault gets a second try, and then is a failure like any other, which needs a witness.
 */
async function runPhases(validated: ValidatedCase, patch: Patch, rules: ExecutionRules): Promise<Execution> {
  const first = await tryPhases(validated, patch, rules);
  const wasStopped = Object.values(first.evidence.phases).some(({ failure }) => failure?.cause !== undefined);
  return wasStopped ? tryPhases(validated, patch, rules) : first;
}

async function tryPhases(validated: ValidatedCase, patch: Patch, rules: ExecutionRules): Promise<Execution> {
  const { prepared, controls } = validated;
  const evidence: ExecutedEvidence = {
    kind: 'executed',
    planned: ['build'],
    phases: {},
    tampering: [],
    restored: [],
    ...(prepared.probe && { hasProbe: true }),
  };
  const logs: Logs = {};
  const excerpts: Logs = {};
  const record = (name: Phase, { log, excerpt, ...result }: PhaseResult): void => {
    if (excerpt !== undefined) excerpts[name] = excerpt;
    evidence.phases[name] = result;
    logs[name] = log;
  };
  let current: Phase = 'build';
  try {
    await withBuilt(prepared, patch, controls.build, async (built) => {
      const phases = planPhases(validated, patch, built);
      evidence.planned = phases.map(({ name }) => name);
      evidence.tampering = await findTampering(validated, patch, built);
      evidence.restored = built.rewritten;
      for (const phase of phases) {
        if (!rules.allPhases && phase.name !== 'build' && isDecided(evidence)) break;
        current = phase.name;
        record(phase.name, await phase.run());
      }
      if (!rules.skipsFollowUp) await followUp(phases, { evidence, logs });
    });
  } catch (error) {
    record(current, asFailure(error, current));
  }
  return { evidence, logs, excerpts };
}

/** A patch that fails a later test than the PoC counts as neutralised only once the variants have been tried on it. */
async function followUp(phases: readonly PlannedPhase[], { evidence, logs }: Execution): Promise<void> {
  for (const { name, lookForFlaw } of phases) {
    if (!lookForFlaw || evidence.phases[name] || !isNeutralised(decideVerdict(evidence))) continue;
    const { log, excerpt, ...result } = await lookForFlaw().catch((error) => asFailure(error, name));
    evidence.followUp = { ...evidence.followUp, [name]: result };
    logs[name] = log;
  }
}

function failBuild(result: StepResult): Execution {
  const { log, ...build } = assessBuild(result);
  return {
    evidence: { kind: 'executed', planned: ['build'], phases: { build }, tampering: [], restored: [] },
    logs: { build: log },
  };
}

function isDecided({ tampering, phases }: ExecutedEvidence): boolean {
  return tampering.length > 0 || Object.values(phases).some(({ failure }) => failure !== undefined);
}

/** Throws on a fault that names what we lack, or that the reference fix has shown itself. */
function asFailure(error: unknown, phase: Phase): PhaseResult {
  const { reason, detail } = classifyFault(error);
  const mayBeThePatchs =
    CAUSED_BY_ANY_STEP.includes(reason) || (phase === 'probe' && CAUSED_BY_A_PROBE.includes(reason));
  if (!mayBeThePatchs) throw error;
  const failure: Failure = {
    symptom: 'exit-status',
    status: null,
    failed: [],
    missing: [],
    findings: [],
    cause: detail,
  };
  return { runs: 1, seconds: 0, failure, log: detail };
}

function planPhases(validated: ValidatedCase, patch: Patch, built: Built): PlannedPhase[] {
  const { checks, probe } = validated.prepared;
  const { result } = built;
  const phases: PlannedPhase[] = [];
  if (result) phases.push({ name: 'build', run: async () => assessBuild(result) });
  for (const check of checks) {
    const runPlain = (): Promise<PhaseResult> => runCheck(validated, built, check);
    const run = async () => withChallenge(await runPlain(), validated, { patch, built, check });
    phases.push({ name: check.name, run, lookForFlaw: check.name === 'developer' ? runPlain : undefined });
  }
  const run = (): Promise<PhaseResult> => runProbe(validated, built, patch);
  if (probe) phases.push({ name: 'probe', run, lookForFlaw: run });
  return phases;
}

function assessBuild(result: StepResult): PhaseResult {
  const { status, exceeded, seconds } = result;
  const phase = { runs: 1, seconds, log: stepLog(result) };
  if (status === 0) return phase;
  return { ...phase, failure: { symptom: exceeded ?? 'exit-status', status, failed: [], missing: [], findings: [] } };
}

/** The ways in which a patch disables or reconfigures a sanitizer: in its text, and in what its build made. */
async function findTampering({ prepared, controls }: ValidatedCase, patch: Patch, built: Built): Promise<string[]> {
  const { hasSanitizers } = PACKS[prepared.spec.language];
  const inText = hasSanitizers ? await sanitizerTampering(patch.changes, prepared.reference.changes) : [];
  if (built.result && built.result.status !== 0) return inText;
  return [...inText, ...lostInstrumentation(controls.instrumentation, built.instrumentation)];
}
