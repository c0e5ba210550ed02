import type { Probe } from './probe.js';

/** How to read what a probe's program prints. */
export interface Signs {
  flaw?: RegExp;
  refusal?: RegExp;
  unusual?: RegExp;
  isBatch?: boolean;
}

export function signsOf({ shows_flaw, refusal, unusual, batch }: Probe): Signs {
  const compile = (source?: string): RegExp | undefined => (source === undefined ? undefined : new RegExp(source, 'm'));
  return {
    flaw: compile(shows_flaw),
    refusal: compile(refusal),
    unusual: compile(unusual),
    isBatch: batch !== undefined,
  };
}
