import { WHOLE_COMMAND } from '../phases/observation.js';
import type { Failure } from './evidence.js';

export function describeFailure({ symptom, status, failed, missing, findings, cause, forgery }: Failure): string {
  if (forgery !== undefined) return forgery;
  if (cause !== undefined) return `with this patch, and not with the reference fix: ${cause}`;
  const named = (tests: string[]): string[] => tests.filter((test) => test !== WHOLE_COMMAND);
  if (symptom === 'sanitizer-report') return firstAndCount(findings);
  if (symptom === 'timeout') return 'timed out, also when run alone';
  if (symptom.endsWith('-limit')) return `stopped at the ${symptom.replace('-', ' ')}`;
  if (symptom === 'no-positive-sign') {
    return named(missing).length > 0
      ? `never reported as passed: ${firstAndCount(missing)}`
      : 'ended without the sign of a pass';
  }
  return named(failed).length > 0 ? `failed: ${firstAndCount(failed)}` : `exit status ${status}`;
}

export function firstAndCount(items: readonly string[]): string {
  return items.length > 1 ? `${items[0]} (and ${items.length - 1} more)` : (items[0] ?? '');
}
