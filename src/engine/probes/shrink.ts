import type { Input } from './probe.js';

const TRIALS_A_ROUND = 16;

/**
 * Makes an input as short as `budget` trials allow. `holding` gets a round's trials at once, shortest first, and
 * returns the first that still shows what the input showed.
 */
export async function shrink(
  input: Input,
  budget: number,
  holding: (trials: Input[]) => Promise<Input | undefined>,
): Promise<Input> {
  const tried = new Set<Input>();
  let shortest = input;
  let size = Math.ceil(input.length / 2);
  while (tried.size < budget) {
    const trials: Input[] = [];
    for (const trial of withoutParts(shortest, size)) {
      if (!tried.has(trial)) trials.push(trial);
      tried.add(trial);
      if (trials.length === TRIALS_A_ROUND) break;
    }
    if (trials.length === 0) break;
    const found = await holding(trials);
    if (found === undefined) continue;
    size = Math.min(shortest.length - found.length, Math.ceil(found.length / 2));
    shortest = found;
  }
  return shortest;
}

function* withoutParts(input: Input, largest: number): Generator<Input> {
  for (let size = largest; size >= 1; size = size > 1 ? Math.ceil(size / 2) : 0) {
    for (let end = input.length; end >= size; end -= size) yield input.slice(0, end - size) + input.slice(end);
  }
}
