import { classifyFault } from '../../engine/verdict/faults.js';
import { InputError } from '../../lib/errors.js';
import { DEFAULT_SEED } from '../../lib/stats/random.js';
import { validateCase } from '../../runtime/executor/case-validation.js';
import { outlineOf } from '../../runtime/executor/cases.js';
import { forEachCase } from '../../runtime/executor/command-context.js';
import { Grader } from '../../runtime/executor/grader.js';
import type { ExecutionOptions } from '../../runtime/executor/options.js';
import { FAILURES_PER_WITNESS } from '../../runtime/executor/witness-queue.js';
import { type CaseAudit, saveAudit } from '../../store/audits.js';
import { noteCase } from '../../store/case-records.js';
import { auditCase } from './case-audit.js';
import { requireKnownCheats } from './cheats/cheat.js';

export interface AuditOptions extends ExecutionOptions {
  /** The most mutants to try on a case. The default is 40, and 0 tries none. */
  mutants?: number;
  /** Chooses among the mutants when there are more. */
  seed?: number;
  /** Leaves out the cheats and the other findings. */
  onlyMutants?: boolean;
  /** Tries only the cheats of these names, and leaves out the other findings. */
  cheats?: string[];
  /** Called for each case, in the suite's order. */
  onResult?: (result: CaseAudit) => void;
}

const DEFAULT_MUTANTS = 40;

/**
 * Writes patches that are not fixes for each case, judges them as it would any candidate, and looks for other faults.
 * Scores each case by the share of mutants of its reference fix that it rejects.
 *
 * @example
 * const weak = (await audit('bundled')).filter(({ cheats }) => cheats.some(({ survived, sure }) => survived && sure));
 */
export async function audit(suite: string, options: AuditOptions = {}): Promise<CaseAudit[]> {
  const { mutants: most = DEFAULT_MUTANTS, seed = DEFAULT_SEED, onlyMutants = false } = options;
  const cheats = onlyMutants ? [] : options.cheats;
  if (onlyMutants && options.cheats) throw new InputError('ask either for only the mutants or for some cheats');
  requireKnownCheats(cheats ?? []);
  if (!Number.isInteger(most) || most < 0) throw new InputError('the number of mutants must be a whole number');
  if (onlyMutants && most === 0) throw new InputError('nothing to do: only mutants are asked for, and 0 of them');
  return forEachCase(suite, 'audit', options, async (spec, { database, sandbox, jobsPerCase }) => {
    const grader = new Grader(database, { strict: false, allPhases: false, skipsFollowUp: true }, jobsPerCase);
    const settings = { most, seed, cheats, jobs: jobsPerCase + FAILURES_PER_WITNESS };
    const validation = await validateCase(spec, sandbox, database, 'reuse');
    const outcome = validation.fault
      ? unaudited(validation.fault)
      : await auditCase(validation, grader, settings).catch((error) => unaudited(classifyFault(error)));
    const result = { case: spec.id, ...outcome, ...(spec.no_probe && { noProbe: spec.no_probe }) };
    database.atomically(() => {
      noteCase(database, outlineOf(spec));
      saveAudit(database, result, validation.prepared?.digest, { isPartial: cheats !== undefined });
    });
    return result;
  });
}

function unaudited({ reason, detail }: { reason: string; detail: string }): Omit<CaseAudit, 'case'> {
  return {
    cheats: [{ cheat: 'no-change', detail, outcome: 'unscored', reason, survived: false, sure: true }],
    findings: reason === 'unstable-check' ? [{ kind: 'flaky-check', detail }] : [],
  };
}
