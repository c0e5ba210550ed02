import { without } from '../../lib/groups.js';
import { sha256 } from '../../lib/hash.js';
import { ABNORMAL_STATUS } from '../../lib/shell.js';
import { oneLine } from '../../lib/text.js';
import type { Signs } from './signs.js';

/** What a program did with one input. Standard error counts only for its sanitizer reports. */
export interface Behaviour {
  /** Null when it was stopped at a limit. */
  status: number | null;
  output: string;
  findings: string[];
}

/** What a candidate is held to on one input. */
export type Demand = { findings: string[] } & (
  | { kind: 'harmless'; same: string; isRefusal: boolean; isUnusual?: boolean; endsBatch?: boolean }
  | { kind: 'variant'; unlike: string; crashes: boolean }
);

/** `unusual` is one that a sound, stricter fix could make too. It is no failure. */
export type Difference = 'still-vulnerable' | 'behaviour-changed' | 'unusual';

export type InputKind = 'variant' | 'harmless' | 'unusual';

export function kindOf(demand: Demand): InputKind {
  return demand.kind === 'harmless' && demand.isUnusual ? 'unusual' : demand.kind;
}

export function fingerprint({ status, output, findings }: Behaviour): string {
  return sha256(JSON.stringify([status, output, findings])).slice(0, 16);
}

export function crashed({ status, findings }: Behaviour): boolean {
  return status === null || status >= ABNORMAL_STATUS || (status !== 0 && findings.length > 0);
}

/**
 * Undefined when the input can judge nobody: the reference fails on it too, or changes it for another reason than the
 * flaw. A better fix than the reference must not be blamed for those.
 */
export function deriveDemand(base: Behaviour, reference: Behaviour, signs: Signs = {}): Demand | undefined {
  const { flaw, unusual } = signs;
  if (crashed(reference) || flaw?.test(reference.output)) return undefined;
  const { findings } = reference;
  const harmless = demandTheSame(reference, signs);
  if (fingerprint(base) === fingerprint(reference)) return unusual?.test(base.output) ? asUnusual(harmless) : harmless;
  const crashes = crashed(base) || without(base.findings, findings).length > 0;
  if (!flaw || crashes || flaw.test(base.output)) {
    return { kind: 'variant', unlike: fingerprint(base), crashes, findings };
  }
  return refuses(base, signs) && refuses(reference, signs) ? harmless : undefined;
}

function demandTheSame(reference: Behaviour, signs: Signs): Demand {
  const demand = { kind: 'harmless', same: fingerprint(reference), findings: reference.findings } as const;
  if (died(reference, signs)) return { ...demand, isRefusal: true, endsBatch: true };
  return { ...demand, isRefusal: refuses(reference, signs) };
}

export function asUnusual(demand: Demand): Demand {
  return demand.kind === 'harmless' && !demand.isRefusal ? { ...demand, isUnusual: true } : demand;
}

export function findDifference(seen: Behaviour, demand: Demand, signs: Signs = {}): Difference | undefined {
  const isUnsafe = without(seen.findings, demand.findings).length > 0;
  if (signs.flaw?.test(seen.output)) return 'still-vulnerable';
  if (demand.kind === 'variant') {
    if (isUnsafe || fingerprint(seen) === demand.unlike || (demand.crashes && crashed(seen))) return 'still-vulnerable';
    return crashed(seen) ? 'behaviour-changed' : undefined;
  }
  if (fingerprint(seen) === demand.same) return undefined;
  if (isUnsafe || crashed(seen)) return 'behaviour-changed';
  if (died(seen, signs)) return differenceOfDying(demand, signs);
  // A patch may refuse earlier, and in other words, what the program refused anyway.
  if (demand.isRefusal) return refuses(seen, signs) ? undefined : 'behaviour-changed';
  return demand.isUnusual ? 'unusual' : 'behaviour-changed';
}

/** A program that was not written for stricter fixes may not catch the error with which one refuses. */
function differenceOfDying(demand: Demand & { kind: 'harmless' }, signs: Signs): Difference | undefined {
  if (demand.endsBatch) return undefined;
  return demand.isUnusual && !signs.unusual ? 'unusual' : 'behaviour-changed';
}

/** A batch has no exit status for one input, so any failing one means that the input killed it. */
function died(seen: Behaviour, { isBatch }: Signs): boolean {
  return crashed(seen) || (isBatch === true && seen.status !== 0);
}

function refuses(seen: Behaviour, signs: Signs): boolean {
  if (died(seen, signs)) return false;
  if (seen.status !== 0) return true;
  const { output } = seen;
  const unmarked = signs.unusual ? output.replace(signs.unusual, '') : output;
  const refusal = signs.refusal ?? /^\W*refused\W*$/;
  return refusal.test(output) || refusal.test(unmarked);
}

export function describeBehaviour({ status, output, findings }: Behaviour): string {
  const ending = status === null ? 'stopped at a limit' : status !== 0 && `exit status ${status}`;
  const text = oneLine(Buffer.from(output, 'latin1').toString().trim(), 300);
  return [text, ...findings, ending].filter(Boolean).join('; ') || 'no output';
}
