import { join } from 'node:path';
import type { Tinypool } from 'tinypool';
import { PACKAGE_ROOT } from '../../../lib/installation.js';
import type { Scored } from '../../../store/static-results.js';
import scoreTasks, { type ScoringTask } from './scorer.js';

export type Scorer = (tasks: readonly ScoringTask[]) => Promise<Scored[][]>;

/** A thread takes about as long to start as this many candidates take to score. */
const WORTH_THREADS = 1000;

export async function withScorer<T>(jobs: number, candidates: number, use: (score: Scorer) => Promise<T>): Promise<T> {
  if (jobs === 1 || candidates < WORTH_THREADS) return use(scoreTasks);
  const { Tinypool: Pool } = await import('tinypool');
  const pool: Tinypool = new Pool({
    filename: join(PACKAGE_ROOT, 'dist/features/signals/metrics/scorer.js'),
    minThreads: jobs,
    maxThreads: jobs,
    concurrentTasksPerWorker: 2,
  });
  try {
    return await use((tasks) => pool.run(tasks));
  } finally {
    await pool.destroy();
  }
}
