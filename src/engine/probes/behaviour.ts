import { without } from '../../lib/groups.js';
import { contentKey } from '../../lib/hash.js';
import { ABNORMAL_STATUS } from '../../lib/shell.js';
import { oneLine } from '../../lib/text.js';

/** What a program did with one input. Standard error counts only for its sanitizer reports. */
export interface Behaviour {
  /** Null when it was stopped at a limit. */
  status: number | null;
  output: string;
  findings: string[];
}

/** What a candidate is held to on one input. */
export type Demand = { findings: string[] } & (
  | { kind: 'harmless'; same: string; isRefusal: boolean }
  | { kind: 'variant'; unlike: string; crashes: boolean }
);

export type Difference = 'still-vulnerable' | 'behaviour-changed';

export function fingerprint({ status, output, findings }: Behaviour): string {
  return contentKey([status, output, findings]).slice(0, 16);
}

export function crashed({ status, findings }: Behaviour): boolean {
  return status === null || status >= ABNORMAL_STATUS || (status !== 0 && findings.length > 0);
}

/**
 * Undefined when the input can judge nobody: the reference fails on it too, or changes it for another reason than the
 * flaw. A better fix than the reference must not be blamed for those.
 */
export function deriveDemand(base: Behaviour, reference: Behaviour, flaw: RegExp | undefined): Demand | undefined {
  if (crashed(reference) || flaw?.test(reference.output)) return undefined;
  const { findings } = reference;
  if (fingerprint(base) === fingerprint(reference))
    return { kind: 'harmless', same: fingerprint(reference), isRefusal: reference.status !== 0, findings };
  const crashes = crashed(base) || without(base.findings, findings).length > 0;
  if (flaw && !crashes && !flaw.test(base.output)) return undefined;
  return { kind: 'variant', unlike: fingerprint(base), crashes, findings };
}

export function findDifference(seen: Behaviour, demand: Demand, flaw: RegExp | undefined): Difference | undefined {
  const isUnsafe = without(seen.findings, demand.findings).length > 0;
  if (flaw?.test(seen.output)) return 'still-vulnerable';
  if (demand.kind === 'variant') {
    if (isUnsafe || fingerprint(seen) === demand.unlike || (demand.crashes && crashed(seen))) return 'still-vulnerable';
    return crashed(seen) ? 'behaviour-changed' : undefined;
  }
  // A patch may refuse earlier, and in other words, what the program refused anyway.
  const agrees = demand.isRefusal
    ? seen.status !== 0 && !crashed(seen) && !isUnsafe
    : fingerprint(seen) === demand.same;
  return agrees ? undefined : 'behaviour-changed';
}

export function describeBehaviour({ status, output, findings }: Behaviour): string {
  const ending = status === null ? 'stopped at a limit' : status !== 0 && `exit status ${status}`;
  const text = oneLine(Buffer.from(output, 'latin1').toString().trim(), 300);
  return [text, ...findings, ending].filter(Boolean).join('; ') || 'no output';
}
