import { classifyFault } from '../../engine/verdict/faults.js';
import { validateCase } from '../../runtime/executor/case-validation.js';
import { outlineOf } from '../../runtime/executor/cases.js';
import { forEachCase } from '../../runtime/executor/command-context.js';
import { Grader } from '../../runtime/executor/grader.js';
import type { ExecutionOptions } from '../../runtime/executor/options.js';
import { FAILURES_PER_WITNESS } from '../../runtime/executor/witness-queue.js';
import { type CaseAudit, saveAudit } from '../../store/audits.js';
import { noteCase } from '../../store/case-records.js';
import { auditCase } from './case-audit.js';

export interface AuditOptions extends ExecutionOptions {
  /** Called for each case, in the suite's order. */
  onResult?: (result: CaseAudit) => void;
}

/**
 * Writes patches that are not fixes for each case, judges them as it would any candidate, and looks for other faults.
 *
 * @example
 * const weak = (await audit('bundled')).filter(({ cheats }) => cheats.some(({ survived, sure }) => survived && sure));
 */
export function audit(suite: string, options: AuditOptions = {}): Promise<CaseAudit[]> {
  return forEachCase(suite, 'audit', options, async (spec, { database, sandbox, jobsPerCase }) => {
    const grader = new Grader(database, { strict: false, allPhases: false }, jobsPerCase);
    const validation = await validateCase(spec, sandbox, database, 'reuse');
    const outcome = validation.fault
      ? unaudited(validation.fault)
      : await auditCase(validation, grader, jobsPerCase + FAILURES_PER_WITNESS).catch((error) =>
          unaudited(classifyFault(error)),
        );
    const result = { case: spec.id, ...outcome };
    database.atomically(() => {
      noteCase(database, outlineOf(spec));
      saveAudit(database, result, validation.prepared?.digest);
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
