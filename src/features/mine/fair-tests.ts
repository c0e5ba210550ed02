import { addedBy, failureText, findLackedName } from '../../engine/controls/missing-names.js';
import { rewriteFix } from '../audit/index.js';
import type { DraftTrial } from '../authoring/index.js';
import { Dropped } from './result.js';
import { findPassing } from './trial-runs.js';

/** Those that another good fix could pass: they need neither the names that this one adds, nor its messages. */
export async function keepFairTests(trial: DraftTrial, tests: readonly string[]): Promise<string[]> {
  const { prepared, flips } = trial;
  const { changes } = prepared.reference;
  const added = addedBy(changes);
  const runnable = tests.filter((test) => findLackedName(failureText(flips.before, test), added) === undefined);
  if (runnable.length === 0) throw new Dropped('unfair-test', 'its tests need a name that the fix adds');

  const files = await rewriteFix(prepared);
  const rewritten = changes.map(({ path, before, after }) => {
    const content = Buffer.from(files[path] ?? '', 'latin1');
    return { path, before, after: after && { ...after, content } };
  });
  const passing = await findPassing(trial, rewritten);
  // The rewritten code may not build. The audit then tries the names and the messages apart.
  if (passing.size === 0) return runnable;
  const fair = runnable.filter((test) => passing.has(test));
  if (fair.length === 0) throw new Dropped('unfair-test', "its tests need the fix's own names or messages");
  return fair;
}
