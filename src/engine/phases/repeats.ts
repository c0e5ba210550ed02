import { PACKS } from '../../languages/index.js';
import type { Check, PreparedCase } from '../prepare/prepared-case.js';
import type { Built } from './build.js';
import type { Observation } from './observation.js';

type RunOnce = (timeoutSeconds: number) => Promise<Observation>;

/** For a check that is about to run `times` times. Where its command compiles its tests, that is done only once. */
export async function withRepeats<T>(
  { spec, isClean }: PreparedCase,
  built: Built,
  check: Check,
  times: number,
  use: (run: RunOnce) => Promise<T>,
): Promise<T> {
  const mayPrecompile = times > 1 && check.build === undefined;
  const parts = mayPrecompile ? await PACKS[spec.language].precompile?.(check.run) : undefined;
  if (!parts) return built.repeating(check, use);
  // A clean run keeps the case's own command, which then finds only what this candidate has compiled from nothing.
  const split = { ...check, build: parts.compile, run: isClean ? check.run : parts.run };
  const done = await built.repeating(split, async (run, compiled) =>
    compiled?.status === 0 ? { value: await use(chargingFirstRun(run, compiled.seconds)) } : undefined,
  );
  // What does not compile is left to the case's own command, so that its failure is the one that counts.
  return done ? done.value : built.repeating(check, use);
}

/** A time limit is derived from these runs, and must also allow for a single run, which compiles. */
function chargingFirstRun(run: RunOnce, compileSeconds: number): RunOnce {
  let owed = compileSeconds;
  return async (timeoutSeconds) => {
    const observation = await run(timeoutSeconds);
    const seconds = observation.seconds + owed;
    owed = 0;
    return { ...observation, seconds };
  };
}
