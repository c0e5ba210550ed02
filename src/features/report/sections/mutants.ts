import { counted } from '../../../lib/text.js';
import type { CaseAudit, MutationScore } from '../../../store/audits.js';
import { type Block, type Cell, lead, note, table, when } from '../document.js';
import { whole } from '../figures.js';
import { caseCell } from './links.js';

type Scored = MutationScore & { case: string };

export function mutantBlocks(audits: readonly CaseAudit[]): Block[] {
  const all = audits.flatMap(({ case: id, mutation }): Scored[] => (mutation ? [{ ...mutation, case: id }] : []));
  if (all.length === 0) return [];
  const scores = all.flatMap(({ score }) => score ?? []).sort((a, b) => a - b);
  const survivors = all.flatMap((one) =>
    one.survivors.map(({ place, detail, flagged }) => [
      caseCell(one.case),
      place,
      flagged ? `${detail} (flagged)` : detail,
    ]),
  );
  return [
    ...when(scores.length > 0, () =>
      lead(`The median of ${counted(scores.length, 'case')} rejects ${percentOf(middleOf(scores))} of its mutants.`),
    ),
    table(['case', 'mutation score', 'rejected', 'survived', 'unbuilt', 'unscored', 'not tried'], all.map(rowOf), {
      title: 'Mutants of the reference fix',
    }),
    ...all.flatMap((one) => (one.whyNoScore ? [note(`${one.case} has no score: ${one.whyNoScore}.`)] : [])),
    ...when(survivors.length > 0, () => [
      table(['case', 'place', 'mutant'], survivors, { title: 'Mutants that survive', wordColumns: 3 }),
      note(
        'Every survivor counts against its case, though some may behave just as the fix does. So a score is a lower bound.',
      ),
    ]),
  ];
}

/** Rounded down, so that 100% means no survivor. */
function percentOf(score: number): string {
  return `${Math.floor(score * 100 + 1e-9)}%`;
}

function rowOf({ case: id, score, rejected, survivors, unbuilt, unscored, possible, tried }: Scored): Cell[] {
  const counts = [rejected, survivors.length, unbuilt, unscored, possible - tried];
  return [caseCell(id), score === undefined ? 'none' : percentOf(score), ...counts.map((count) => whole(count))];
}

function middleOf(sorted: readonly number[]): number {
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] as number) + (sorted[Math.ceil(middle)] as number)) / 2;
}
