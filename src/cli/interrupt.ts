import { constants } from 'node:os';
import { inform } from './output.js';

let gentle: AbortController | undefined;
let waitingFor = '';

/** Through `exit`, whose handlers end the sandboxes and remove the scratch folders. */
export function handleSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      if (!gentle || gentle.signal.aborted) process.exit(128 + constants.signals[signal]);
      if (waitingFor !== '') inform(`${waitingFor} Interrupt again to leave at once.`);
      gentle.abort();
    });
  }
}

/** From now on the first signal only asks the work to end. An empty notice is not shown. */
export function gentleInterrupt(notice = 'Waiting for the work under way, whose replies are paid for.'): AbortSignal {
  waitingFor = notice;
  gentle ??= new AbortController();
  return gentle.signal;
}
