import { sha256 } from '../hash.js';

/** An order that depends on the seed and the name, and on nothing else. */
export function rankOf(seed: number, name: string): string {
  return sha256(`${seed} ${name}`).slice(0, 16);
}
