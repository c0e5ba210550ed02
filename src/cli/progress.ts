import type { Progress } from '../runtime/executor/options.js';
import { warn } from './output.js';
import { unguardedStderr } from './streams.js';

export interface Display {
  onProgress(progress: Progress): void;
  onWarning(message: string): void;
  /** Prints above the bar. */
  above(write: () => void): void;
}

const LABELS = {
  controls: 'Checking cases',
  candidates: 'Grading patches',
  scores: 'Measuring patches',
  replies: 'Asking the model',
  agents: 'Running the agent',
  audit: 'Auditing cases',
  advisories: 'Mining advisories',
};
const BAR_WIDTH = 24;
const REDRAW_MILLISECONDS = 250;
const LOG_LINE_MILLISECONDS = 30_000;

/** Shows progress on standard error: a bar on a terminal, and an occasional line in a log. */
export async function withProgress<T>(work: (display: Display) => Promise<T>): Promise<T> {
  const bar = process.stderr.isTTY ? await openBar() : undefined;
  const started = Date.now();
  let latest: Progress | undefined;
  const draw = (): void => {
    if (!latest) return;
    const { stage, done, total } = latest;
    const count = `${done}/${total}  ${Math.round((Date.now() - started) / 1000)} s`;
    const filled = '█'.repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '░');
    if (bar) bar(`${LABELS[stage]}  ${filled}  ${count}`);
    else process.stderr.write(`${LABELS[stage]}: ${count}\n`);
  };
  const above = (write: () => void): void => {
    bar?.clear();
    write();
  };
  const timer = setInterval(draw, bar ? REDRAW_MILLISECONDS : LOG_LINE_MILLISECONDS);
  try {
    return await work({
      onProgress: (progress) => {
        // Later cases are still checked while the first patches are graded, and the patches say more.
        const isBackground = progress.stage === 'controls' && progress.done > 0 && latest?.stage === 'candidates';
        if (!isBackground) latest = progress;
      },
      onWarning: (message) => above(() => warn(message)),
      above,
    });
  } finally {
    clearInterval(timer);
    bar?.clear();
    bar?.done();
  }
}

async function openBar() {
  const { createLogUpdate } = await import('log-update');
  // The code that would bring a hidden cursor back writes to the guarded stream.
  return createLogUpdate(unguardedStderr, { showCursor: true });
}
