import { MachineError } from './errors.js';

export const CANCELLED = 'cancelled';

/** A fault, so that nothing that cancelled work has seen can become a verdict. */
export function cancelledError(): MachineError {
  return new MachineError(CANCELLED, 'nobody waits for this result any more');
}

export function throwIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw cancelledError();
}

/** Calls `cancel` if the signal fires before `work` has settled, or has fired already. */
export async function whileCancellable<T>(
  work: Promise<T>,
  signal: AbortSignal | undefined,
  cancel: () => void,
): Promise<T> {
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  try {
    return await work;
  } finally {
    signal?.removeEventListener('abort', cancel);
  }
}

/** Stops waiting when the signal fires. The work itself goes on. */
export function untilCancelled<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    whileCancellable(work, signal, () => reject(cancelledError())).then(resolve, reject);
  });
}
