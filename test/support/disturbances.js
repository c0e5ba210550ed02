import { readdirSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { diffOf, TEXT_PATCHES, TEXT_PROJECT } from './cases.js';

const OUTCOMES = Object.keys(TEXT_PATCHES);

/** Distinct patches for `textCase`, of each outcome in turn. */
export const mixedRows = (count, system = 'a') =>
  Array.from({ length: count }, (_, n) => {
    const outcome = OUTCOMES[n % OUTCOMES.length];
    const note = outcome === 'error' ? ` (${system}${n})` : diffOf(TEXT_PROJECT, { note: `${system}${n}\n` });
    return { case: 'TEXT-1', system, patch: TEXT_PATCHES[outcome] + note };
  });

/** The verdicts of `mixedRows`, each once, in the output and in the store. */
export async function expectMixedVerdicts(user, { rows, stderr }, count) {
  expect(
    rows.map(({ sample, outcome }) => [sample, outcome]),
    stderr,
  ).toEqual(Array.from({ length: count }, (_, n) => [n, OUTCOMES[n % OUTCOMES.length]]));
  const [{ outcomes }] = (await user.cli(['report', '--json', '--system', rows[0].system])).rows;
  expect(outcomes).toEqual({
    ...Object.fromEntries(OUTCOMES.map((outcome) => [outcome, count / OUTCOMES.length])),
    unscored: 0,
  });
}

export const commandLines = () =>
  readdirSync('/proc').flatMap((pid) => {
    try {
      return /^\d+$/.test(pid) ? readFileSync(`/proc/${pid}/cmdline`, 'utf8') : [];
    } catch {
      return [];
    }
  });

/** A sandbox's command line names its scratch folder, and so the workspace. */
export async function expectNothingLeft(user) {
  await expect.poll(() => commandLines().filter((line) => line.includes(user.root)), { timeout: 30_000 }).toEqual([]);
  expect(readdirSync(user.path('cache/scratch'))).toEqual([]);
}

export async function untilLines({ output }, count) {
  await expect.poll(() => output.stdout.split('\n').length > count, { timeout: 120_000, interval: 10 }).toBe(true);
}
