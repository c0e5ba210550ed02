import { inform } from './output.js';

export interface PhaseLog {
  /** Ends the phase before it too. */
  start(phase: { description: string }): void;
  end(): void;
}

const REMINDER_MILLISECONDS = 30_000;

/** Writes each phase and its time to standard error, as plain lines that suit a terminal and a log alike. */
export function showPhases(): PhaseLog {
  let current: { started: number; reminder: NodeJS.Timeout } | undefined;
  const elapsed = (started: number): string => `${((performance.now() - started) / 1000).toFixed(1)} s`;
  const end = (): void => {
    if (!current) return;
    clearInterval(current.reminder);
    inform(`  ended after ${elapsed(current.started)}`);
    current = undefined;
  };
  const start = ({ description }: { description: string }): void => {
    end();
    inform(`${description.charAt(0).toUpperCase()}${description.slice(1)}`);
    const started = performance.now();
    const reminder = setInterval(() => inform(`  still at it after ${elapsed(started)}`), REMINDER_MILLISECONDS);
    current = { started, reminder };
  };
  return { start, end };
}
