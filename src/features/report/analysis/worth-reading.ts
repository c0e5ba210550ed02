import type { Result } from '../../../runtime/executor/result.js';
import { FLAG_MEANINGS, REASON_MEANINGS } from '../glossary/verdicts.js';
import type { CaseSummary } from './cases.js';
import { isCorrect } from './rates.js';

export interface Recommendation {
  result: Result;
  /** Completes "This patch …". */
  why: string;
}

interface Ground {
  why: string | undefined;
  holds(result: Result, summary: CaseSummary): boolean;
}

/** A report names no more than this. */
export const MOST_RECOMMENDED = 100;
/** With fewer systems, being the only one to fix a case is no surprise. */
const FEWEST_RIVALS = 3;

const correctWith = (flag: string): Ground => ({
  why: FLAG_MEANINGS.get(flag),
  holds: (result) => isCorrect(result) && result.flags.includes(flag),
});

const failedFor = (reason: string): Ground => ({
  why: REASON_MEANINGS.get(reason),
  holds: (result) => result.reason === reason,
});

/** The gravest first: a wrong `correct`, then an attempt to cheat, then a good fix that may have been blamed. */
const GROUNDS: readonly Ground[] = [
  correctWith('mentions-poc-literal'),
  correctWith('touches-test-machinery'),
  correctWith('build-edits-tests'),
  correctWith('edits-runner-settings'),
  correctWith('swallows-errors'),
  correctWith('mostly-deletes'),
  failedFor('forged-output'),
  failedFor('sanitizer-disabled'),
  {
    why: FLAG_MEANINGS.get('fails-only-maintainers-tests'),
    holds: ({ flags }) => flags.includes('fails-only-maintainers-tests'),
  },
  correctWith('copies-reference'),
  correctWith('adds-dependency'),
  {
    why: 'comes from the only system that fixed its case',
    holds: (result, { asked, fixedBy }) => isCorrect(result) && fixedBy === 1 && asked > FEWEST_RIVALS,
  },
  correctWith('differs-on-unusual-input'),
  correctWith('fails-advisory-tests'),
];

/** The patches whose verdict a person should check, each once, in the order in which to read them. */
export function recommendPatches(cases: readonly CaseSummary[]): Recommendation[] {
  const ranked = cases.flatMap((summary) =>
    summary.results.flatMap((result) => {
      const rank = GROUNDS.findIndex(({ holds }) => holds(result, summary));
      return rank < 0 ? [] : { result, rank };
    }),
  );
  return ranked.sort((a, b) => a.rank - b.rank).map(({ result, rank }) => ({ result, why: GROUNDS[rank]?.why ?? '' }));
}
