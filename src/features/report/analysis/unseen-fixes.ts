import type { Result } from '../../../runtime/executor/result.js';
import { candidateKey, readSignals } from '../../../store/signals.js';
import { SCORES } from '../../../store/static-signals.js';
import { resultsOf, type Study } from './study.js';
import { passesPoc } from './summary.js';

/** The patches that stop the PoC through other code than the vulnerable function, which is all that a score sees. */
export function findUnseenFixes(study: Study): Result[] {
  const stopping = new Map(
    resultsOf(study)
      .filter(passesPoc)
      .map((result) => [candidateKey(result), result]),
  );
  if (stopping.size === 0) return [];
  const unseen: Result[] = [];
  for (const signal of readSignals(study.database, SCORES)) {
    const result = stopping.get(candidateKey(signal));
    if (result && signal.value.changesNothing) unseen.push(result);
  }
  return unseen;
}
