import type { Verdict } from '../../../engine/verdict/verdict.js';
import { renderDiff } from '../../../lib/diff/index.js';
import { countWhere } from '../../../lib/groups.js';
import { workInOrder } from '../../../lib/pool.js';
import type { MutantResult, MutationScore } from '../../../store/audits.js';
import { type Files, referenceFiles } from '../editing.js';
import type { ParsedFix } from '../parsed-fix.js';
import { chooseMutants, listMutants, type Mutant, placeOf, stillParses, textOf } from './mutants.js';

type Grade = (files: Files) => Promise<Pick<Verdict, 'outcome' | 'reason'> & { flags: readonly string[] }>;

export interface MutationSettings {
  most: number;
  seed: number;
  jobs: number;
}

interface Graded {
  mutant: Mutant;
  status: 'rejected' | 'survived' | 'unbuilt' | 'unscored';
  flags: readonly string[];
}

/** With one of these, the case saw a difference and let it pass. */
const TOLERATED = ['differs-on-unusual-input', 'fails-advisory-tests'];

/**
 * No test can prove that a survivor behaves as the fix does, and leaving out those in which no test saw a change would
 * make every score 100%. So every survivor counts against the case, and the score is a lower bound.
 */
export async function scoreMutants(
  parsedFix: ParsedFix,
  grade: Grade,
  { most, seed, jobs }: MutationSettings,
): Promise<MutationScore> {
  const all = await listMutants(parsedFix);
  const reference = referenceFiles(parsedFix);
  const graded: Graded[] = [];
  const tally = (whyNoScore: string): MutationScore => summarise(graded, all.length, whyNoScore);
  if (all.length === 0) return tally('the fix touches no code that can be mutated');
  const control = await grade(reference);
  if (control.outcome !== 'correct') return tally(`the unchanged fix is ${control.outcome} (${control.reason})`);
  await workInOrder(
    chooseMutants(all, most, seed),
    jobs,
    (mutant) => gradeMutant(mutant, reference, grade),
    (result) => void graded.push(result),
  );
  return tally('no mutant was built and graded');
}

async function gradeMutant(mutant: Mutant, reference: Files, grade: Grade): Promise<Graded> {
  if (!(await stillParses(mutant))) return { mutant, status: 'unbuilt', flags: [] };
  const { outcome, reason, flags } = await grade({ ...reference, [mutant.scope.source.path]: textOf(mutant) });
  if (outcome === 'unscored') return { mutant, status: 'unscored', flags };
  // Undoing a fix of one statement leaves no patch, and the controls have shown that the case rejects that.
  if (outcome === 'error' && reason !== 'no-patch') return { mutant, status: 'unbuilt', flags };
  return { mutant, status: outcome === 'correct' ? 'survived' : 'rejected', flags };
}

function summarise(graded: readonly Graded[], possible: number, whyNoScore: string): MutationScore {
  const count = (status: Graded['status']): number => countWhere(graded, (one) => one.status === status);
  const survivors = graded.filter(({ status }) => status === 'survived').map(describeSurvivor);
  const rejected = count('rejected');
  const counted = rejected + survivors.length;
  return {
    ...(counted > 0 ? { score: rejected / counted } : { whyNoScore }),
    possible,
    tried: graded.length,
    rejected,
    unbuilt: count('unbuilt'),
    unscored: count('unscored'),
    survivors,
  };
}

function describeSurvivor({ mutant, flags }: Graded): MutantResult {
  const { path, text } = mutant.scope.source;
  const file = (content: string) => ({ mode: 'file', content: Buffer.from(content, 'latin1') }) as const;
  return {
    kind: mutant.kind,
    place: placeOf(mutant),
    detail: mutant.detail,
    flagged: flags.some((flag) => TOLERATED.includes(flag)),
    diff: renderDiff([{ path, before: file(text), after: file(textOf(mutant)) }]),
  };
}
