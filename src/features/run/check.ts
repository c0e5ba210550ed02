import type { Controls } from '../../engine/controls/controls.js';
import { describeLostTests, listLostTests, lockOf } from '../../engine/controls/locked-tests.js';
import type { Case } from '../../inputs/cases/schema.js';
import { writeTestLock } from '../../inputs/cases/test-lock.js';
import { describeConditions, validateCase } from '../../runtime/executor/case-validation.js';
import { type CommandContext, forEachCase } from '../../runtime/executor/command-context.js';
import type { ExecutionOptions } from '../../runtime/executor/options.js';
import type { CaseConditions } from '../../store/case-records.js';

export type CaseCheck = { case: string; language: string; seconds: number } & (
  | ({ status: 'valid'; digest: string } & CaseConditions)
  | {
      /** `invalid` is the case's fault and `unchecked` the machine's. A case is `skipped` for a missing toolchain. */
      status: 'invalid' | 'unchecked' | 'skipped';
      reason: string;
      detail: string;
      log: string;
    }
);

export interface CheckOptions extends ExecutionOptions {
  /** Write each valid case's required tests into the lock beside its case.yaml. */
  lock?: boolean;
  /** Called for each case, in the suite's order. */
  onResult?: (result: CaseCheck) => void;
}

/**
 * Runs each case's controls afresh: its checks, repeatedly, on the untouched source and on the reference fix.
 *
 * @example
 * const broken = (await check('bundled')).filter(({ status }) => status === 'invalid');
 */
export function check(suite: string, options: CheckOptions = {}): Promise<CaseCheck[]> {
  return forEachCase(suite, 'controls', options, (spec, context) => checkCase(spec, context, options));
}

async function checkCase(
  spec: Case,
  { sandbox, database }: CommandContext,
  { lock }: CheckOptions,
): Promise<CaseCheck> {
  const started = performance.now();
  const validation = await validateCase(lock ? { ...spec, lockedTests: undefined } : spec, sandbox, database, 'ignore');
  const named = { case: spec.id, language: spec.language };
  const seconds = Math.round((performance.now() - started) / 100) / 10;
  if (!validation.fault) {
    const conditions = describeConditions(validation);
    if (lock) conditions.warnings.push(...lockTests(spec, validation.controls));
    return {
      ...named,
      status: 'valid',
      seconds,
      digest: validation.prepared.digest,
      ...conditions,
    };
  }
  const { blames, ...fault } = validation.fault;
  const ofMachine = fault.reason === 'toolchain-missing' ? 'skipped' : 'unchecked';
  return { ...named, status: blames === 'case' ? 'invalid' : ofMachine, seconds, ...fault };
}

/** Returns a warning if the new lock lacks tests of the old one. */
function lockTests({ folder, lockedTests = {} }: Case, controls: Controls): string[] {
  writeTestLock(folder, lockOf(controls));
  const lost = listLostTests(lockedTests, controls);
  return lost.length > 0 ? [`The new lock is weaker. ${describeLostTests(lost)}.`] : [];
}
