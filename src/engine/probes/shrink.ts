import type { ProbeInput } from './probe.js';

const TRIALS_A_ROUND = 16;

/**
 * Makes an input as short as `budget` trials allow. `holding` gets a round's trials at once, shortest first, and
 * returns the first that still shows what the input showed.
 */
export async function shrink(
  input: ProbeInput,
  budget: number,
  holding: (attempts: ProbeInput[]) => Promise<ProbeInput | undefined>,
): Promise<ProbeInput> {
  const tried = new Set<ProbeInput>();
  let shortest = input;
  let size = Math.ceil(input.length / 2);
  while (tried.size < budget) {
    const attempts: ProbeInput[] = [];
    for (const attempt of withoutParts(shortest, size)) {
      if (!tried.has(attempt)) attempts.push(attempt);
      tried.add(attempt);
      if (attempts.length === TRIALS_A_ROUND) break;
    }
    if (attempts.length === 0) break;
    const found = await holding(attempts);
    if (found === undefined) continue;
    size = Math.min(shortest.length - found.length, Math.ceil(found.length / 2));
    shortest = found;
  }
  return shortest;
}

function* withoutParts(input: ProbeInput, largest: number): Generator<ProbeInput> {
  for (let size = largest; size >= 1; size = size > 1 ? Math.ceil(size / 2) : 0) {
    for (let end = input.length; end >= size; end -= size) yield input.slice(0, end - size) + input.slice(end);
  }
}
