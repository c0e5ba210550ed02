import { distinct } from '../../lib/groups.js';
import { contentKey } from '../../lib/hash.js';
import { DEFAULT_SEED, seededRandom, shuffleInPlace } from '../../lib/stats/random.js';
import type { ExecutionOptions } from '../../runtime/executor/options.js';
import { Database, DEFAULT_STORE } from '../../store/database.js';
import { DRAWS } from '../../store/labels.js';
import { saveSignal } from '../../store/signals.js';
import type { StagedPrediction } from '../../store/staged-predictions.js';
import { run } from '../run/index.js';

/** Runs the candidates of some cases, drawn at random. The draw is kept: only a sample that we drew is known to be random. */
export async function executeSample(
  suite: string,
  predictions: readonly string[],
  entries: readonly StagedPrediction[],
  {
    execute,
    seed = DEFAULT_SEED,
    store = DEFAULT_STORE,
    jobs,
    limits,
    onProgress,
    onWarning,
  }: ExecutionOptions & { execute?: number; seed?: number },
): Promise<void> {
  const cases = distinct(entries.map((entry) => entry.case)).sort();
  const draw = contentKey([cases, execute, seed]).slice(0, 16);
  shuffleInPlace(seededRandom(seed), cases);
  const drawn = new Set(cases.slice(0, execute));
  const database = Database.open(store, 'existing');
  try {
    database.atomically(() => {
      for (const entry of entries) saveSignal(database, DRAWS, entry, '', { draw, isDrawn: drawn.has(entry.case) });
    });
  } finally {
    database.close();
  }
  await run(suite, predictions, {
    store,
    jobs,
    limits,
    onProgress,
    onWarning,
    only: { ids: [...drawn] },
    allPhases: true,
  });
}
