import type { CaseDraft } from '../../inputs/cases/schema.js';
import { type DraftTrial, exactly } from '../authoring/index.js';
import { commandForTest, findPassing } from './trial-runs.js';

type Checks = Pick<CaseDraft, 'poc' | 'developer'>;

/**
 * The first test becomes the PoC and the others the developer's test, so that a patch which treats only the PoC's input
 * is caught. That needs a runner which can run the first alone.
 */
export async function holdOutTests(trial: DraftTrial, tests: readonly string[]): Promise<Checks> {
  const { draft, prepared } = trial;
  if (draft.poc.report === 'exit') return { poc: draft.poc };
  const together = { ...draft.poc, only: exactly(tests) };
  const [first = '', ...others] = tests;
  const run = commandForTest(trial, first);
  if (others.length === 0 || !run) return { poc: together };

  const passing = await findPassing(trial, prepared.reference.changes, run);
  const heldOut = others.filter((test) => !passing.has(test));
  if (!passing.has(first) || heldOut.length === 0) return { poc: together };
  return {
    poc: { ...draft.poc, run, only: exactly(tests.filter((test) => passing.has(test))) },
    developer: { ...draft.poc, only: exactly(heldOut), repeats: undefined },
  };
}
