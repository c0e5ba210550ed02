import type { FunctionPair } from '../../inputs/corpora/pair.js';
import type { Language } from '../../languages/language.js';
import { byText } from '../../lib/groups.js';
import { remember } from '../../lib/memo.js';
import { rankOf } from '../../lib/stats/rank.js';

export type TrainingCodePicker = (
  borrower: Pick<FunctionPair, 'id' | 'language'> & { before?: string },
) => string | undefined;

const KEPT = 200;

/** Gives each row the vulnerable function of a seeded other row in its language. */
export async function createTrainingCodePicker(
  pairs: AsyncIterable<FunctionPair>,
  seed: number,
): Promise<TrainingCodePicker> {
  const kept = new Map<Language, { id: string; before: string; rank: string }[]>();
  const trim = (rows: { rank: string }[]): unknown => rows.sort((a, b) => byText(a.rank, b.rank)).splice(KEPT);
  for await (const { id, language, before } of pairs) {
    const rows = remember(kept, language, () => []);
    if (before.trim() !== '' && rows.push({ id, before, rank: rankOf(seed, id) }) > 2 * KEPT) trim(rows);
  }
  for (const rows of kept.values()) trim(rows);
  return ({ id, language, before }) => {
    const others = (kept.get(language) ?? [...kept.values()].flat()).filter(
      (row) => row.id !== id && row.before !== before,
    );
    return others[Number.parseInt(rankOf(seed, `${id} lender`).slice(0, 8), 16) % others.length]?.before;
  };
}
