import type { Case } from '../../inputs/cases/schema.js';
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
  return forEachCase(suite, 'controls', options, checkCase);
}

async function checkCase(spec: Case, { sandbox, database }: CommandContext): Promise<CaseCheck> {
  const started = performance.now();
  const validation = await validateCase(spec, sandbox, database, 'ignore');
  const named = { case: spec.id, language: spec.language };
  const seconds = Math.round((performance.now() - started) / 100) / 10;
  if (!validation.fault) {
    return {
      ...named,
      status: 'valid',
      seconds,
      digest: validation.prepared.digest,
      ...describeConditions(validation),
    };
  }
  const { blames, ...fault } = validation.fault;
  const ofMachine = fault.reason === 'toolchain-missing' ? 'skipped' : 'unchecked';
  return { ...named, status: blames === 'case' ? 'invalid' : ofMachine, seconds, ...fault };
}
