import { PatchRefused } from './result.js';

export const MAX_PATCH_BYTES = 32 * 2 ** 20;
export const MAX_PATCH_LINES = 1_000_000;
export const MAX_FILES = 20_000;
export const MAX_BINARY_BYTES = 64 * 2 ** 20;
export const MAX_NAME_BYTES = 255;
/** Linux allows 4,096 bytes, some of which go to the folder that holds the project. */
export const MAX_PATH_BYTES = 3072;

const MAX_STEPS = 50_000_000;

/** Accounts for work, in steps of about one line comparison. */
export type Spend = (steps: number) => void;

/** Work is counted rather than timed, so that a patch gets the same answer on every machine. */
export function newBudget(): Spend {
  let left = MAX_STEPS;
  return (steps) => {
    left -= steps;
    if (left < 0) throw new PatchRefused('too-large', `applying the patch takes more than ${format(MAX_STEPS)} steps`);
  };
}

export function requireAtMost(amount: number, limit: number, unit: string): void {
  if (amount > limit) throw new PatchRefused('too-large', `the patch has more than ${format(limit)} ${unit}`);
}

function format(amount: number): string {
  return amount.toLocaleString('en-US');
}
