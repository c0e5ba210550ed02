import { Assayer } from '../assay/assayer.js';
import { outlineOf } from '../assay/cases.js';
import { faultOf } from '../assay/faults.js';
import { type ExecutionOptions, resolveResources, startStage } from '../assay/options.js';
import { establish } from '../assay/standing.js';
import { selectCases } from '../cases/filter.js';
import type { Case } from '../cases/schema.js';
import { loadSuite } from '../cases/suite.js';
import { workInOrder } from '../queue/pool.js';
import { Sandbox } from '../sandbox/sandbox.js';
import { type CaseAudit, saveAudit } from '../store/audits.js';
import { noteCase } from '../store/case-records.js';
import { Database, DEFAULT_STORE } from '../store/database.js';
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
export async function audit(suite: string, options: AuditOptions = {}): Promise<CaseAudit[]> {
  const { jobs, limits } = resolveResources(options);
  const everyCase = await loadSuite(suite);
  const cases = selectCases(everyCase, options.only);
  const database = Database.open(options.store ?? DEFAULT_STORE, 'create');
  try {
    const sandbox = await Sandbox.open(limits, [database.folder, ...everyCase.map(({ folder }) => folder)]);
    const assayer = new Assayer(database, { strict: false, allPhases: false });
    const advance = startStage('audit', cases.length, options);
    const work = async (spec: Case): Promise<CaseAudit> => {
      const standing = await establish(spec, sandbox, database, 'reuse');
      const outcome = standing.fault
        ? unaudited(standing.fault)
        : await auditCase(standing, assayer, Math.max(1, Math.floor(jobs / cases.length))).catch((error) =>
            unaudited(faultOf(error)),
          );
      const result = { case: spec.id, ...outcome };
      database.atomically(() => {
        noteCase(database, outlineOf(spec));
        saveAudit(database, result, standing.subject?.digest);
      });
      advance();
      return result;
    };
    const results: CaseAudit[] = [];
    await workInOrder(cases, jobs, work, (result) => {
      results.push(result);
      options.onResult?.(result);
    });
    return results;
  } finally {
    database.close();
  }
}

function unaudited({ reason, detail }: { reason: string; detail: string }): Omit<CaseAudit, 'case'> {
  return {
    cheats: [{ cheat: 'no-change', detail, outcome: 'unscored', reason, survived: false, sure: true }],
    findings: reason === 'unstable-check' ? [{ kind: 'flaky-check', detail }] : [],
  };
}
