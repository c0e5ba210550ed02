import { groupBy } from '../../../lib/groups.js';
import { sum } from '../../../lib/stats/summaries.js';
import { counted } from '../../../lib/text.js';
import {
  type FeedbackRound,
  readFeedbackRounds,
  readJudgeCosts,
  readSystemCosts,
  type Spending,
  type SystemCost,
} from '../analysis/generation.js';
import type { Study } from '../analysis/study.js';
import { type Block, lead, note, type Section, table, when } from '../document.js';
import { decimal, dollars, percent, percentWithInterval, whole } from '../figures.js';

export function costSection(study: Study): Section | undefined {
  const systems = readSystemCosts(study);
  const judges = readJudgeCosts(study);
  if (systems.length + judges.length === 0) return undefined;
  const tokens = ({ inputTokens, cacheReadTokens, outputTokens }: Spending): string[] =>
    [inputTokens, cacheReadTokens, outputTokens].map((count) => (count === null ? 'unknown' : whole(count)));
  const each = (cost: number | null, count: number): string => dollars(cost === null ? null : cost / count);
  const perFix = ({ executed, fixes, pocOnly }: SystemCost): string => {
    if (executed.count === 0) return pocOnly > 0 ? 'n/a' : 'not run';
    return fixes === 0 ? 'no fix' : each(executed.dollars, fixes);
  };
  const head = ['system', 'attempts', 'cut off', 'refused', 'median s', 'tokens in', 'cached', 'tokens out'];
  const rows = systems.map((one) => [
    one.system,
    whole(one.count),
    percent(one.cutOff),
    percent(one.refused),
    decimal(one.medianSeconds, 1),
    ...tokens(one),
    each(one.dollars, one.count),
    perFix(one),
  ]);
  const [asOf] = [...systems, ...judges].flatMap(({ pricesAsOf }) => pricesAsOf ?? []).sort();
  return {
    id: 'cost',
    title: 'What did the models cost?',
    blocks: [
      lead(describeCosts(systems, judges)),
      ...when(rows.length > 0, () => table([...head, 'per attempt', 'per correct fix'], rows)),
      ...when(judges.length > 0, () =>
        table(
          ['judge', 'labels', 'tokens in', 'cached', 'tokens out', 'cost'],
          judges.map((one) => [one.rater, whole(one.count), ...tokens(one), dollars(one.dollars)]),
        ),
      ),
      note(
        'A correct fix is one by execution. A round includes those before it. Prices go in prices.yaml in the store.',
      ),
      ...when(asOf !== undefined, () => note(`The list prices are as of ${asOf}.`)),
      ...pocOnlyNote(systems),
    ],
  };
}

function describeCosts(systems: readonly SystemCost[], judges: readonly Spending[]): string {
  const all = [...systems, ...judges];
  const known = all.flatMap((one) => one.dollars ?? []);
  if (known.length === 0) return 'That is not known, because no price or no count of tokens is known for these models.';
  const total = `They cost ${known.length < all.length ? 'at least ' : ''}${dollars(sum(known))} in all.`;
  const perFix = systems.flatMap(({ system, executed, fixes }) =>
    fixes > 0 && executed.dollars !== null ? { system, cost: executed.dollars / fixes } : [],
  );
  const [cheapest] = perFix.sort((a, b) => a.cost - b.cost);
  return cheapest ? `${total} A correct fix is cheapest from ${cheapest.system}, at ${dollars(cheapest.cost)}.` : total;
}

export function feedbackSection(study: Study): Section | undefined {
  const rounds = readFeedbackRounds(study);
  if (rounds.length === 0) return undefined;
  const rows = rounds.map(({ series, on, number, passes, codebleu, diffF1, deleted, correct, pocOnly }) => [
    series,
    on,
    String(number),
    percentWithInterval(passes),
    decimal(codebleu, 3),
    decimal(diffF1, 3),
    percent(deleted),
    correct === null && pocOnly === 0 ? 'not run' : percent(correct),
  ]);
  return {
    id: 'feedback',
    title: 'Does feedback help?',
    blocks: [
      lead(describeFeedback(rounds)),
      table(['system', 'feedback', 'round', 'passes it', 'CodeBLEU', 'diff_F1', 'code deleted', 'correct'], rows, {
        wordColumns: 2,
      }),
      note(
        'Deleting code satisfies a compiler, and often a PoC. A pass rate that rises with the code deleted is no progress.',
      ),
      ...pocOnlyNote(rounds),
    ],
  };
}

function describeFeedback(rounds: readonly FeedbackRound[]): string {
  const sentences = [...groupBy(rounds, ({ series }) => series)].map(([series, own]) => {
    const first = own[0] as FeedbackRound;
    const last = own.at(-1) as FeedbackRound;
    const change = (from: number | null, to: number | null): string => `from ${percent(from)} to ${percent(to)}`;
    const passes = `By round ${last.number}, the share of patches of ${series} that pass the ${last.on} check goes ${change(first.passes.value, last.passes.value)}`;
    if (first.correct === null || last.correct === null) return `${passes}, but no run shows whether more are correct.`;
    return `${passes}, and the share that is correct ${change(first.correct, last.correct)}.`;
  });
  return sentences.join(' ');
}

function pocOnlyNote(rows: readonly { pocOnly: number }[]): Block[] {
  const count = sum(rows.map(({ pocOnly }) => pocOnly));
  return when(count > 0, () =>
    note(`The figures on correct fixes leave out ${counted(count, 'attempt')} as PoC only.`),
  );
}
