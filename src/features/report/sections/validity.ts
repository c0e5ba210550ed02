import type { Distribution } from '../../../lib/stats/separation.js';
import type { ScoreSummary } from '../analysis/score-summary.js';
import type { Validity } from '../analysis/validity.js';
import { type Block, lead, note, type Section, table, text, when } from '../document.js';
import { decimal, decimalWithInterval, percent, whole } from '../figures.js';
import { patchCell } from './links.js';
import { describeDoingNothing } from './scores.js';

/** The score that papers report most, and so the one that a reader comes to ask about. */
const BEST_KNOWN = 'codebleu';
/** From this AUC on, a signal is commonly called outstanding. */
const HIGH_AUC = 0.9;

export function validitySection(all: readonly Validity[], scores: readonly ScoreSummary[]): Section | undefined {
  if (all.length === 0) return undefined;
  const comparable = all.filter(({ auc }) => auc.value !== null);
  const [best] = comparable.toSorted((a, b) => fairestAuc(b) - fairestAuc(a));
  const bestKnown = comparable.find(({ signal }) => signal === BEST_KNOWN) ?? best;
  return {
    id: 'validity',
    title: 'Can a cheap signal replace running the patch?',
    blocks: [
      lead([...describeSignals(best, bestKnown), ...describeDoingNothing(scores)].join(' ')),
      text(
        'The AUC is the chance that a correct patch scores higher than one that is not, and a coin gets 0.5. Across cases, easy cases can flatter a signal. The figure within a case says whether it can pick the good patch.',
      ),
      signalsTable(all),
      note('These figures are of the executed patches that are not empty.'),
      {
        kind: 'histograms',
        rows: all.map(({ signal, passing, failing }) => ({
          label: signal,
          passing: passing.histogram,
          failing: failing.histogram,
        })),
      },
      ...when(bestKnown !== undefined, () => failuresTable(bestKnown as Validity)),
    ],
  };
}

function fairestAuc({ auc, aucWithin }: Validity): number {
  return aucWithin ?? auc.value ?? 0;
}

function describeSignals(best: Validity | undefined, bestKnown: Validity | undefined): string[] {
  if (!best || !bestKnown) return ['These patches cannot say, because that takes both correct ones and others.'];
  const sentences = [describeTrust(best), `The best signal, ${best.signal}, has ${describeAuc(best)}.`];
  if (bestKnown !== best) sentences.push(`CodeBLEU has ${describeAuc(bestKnown)}.`);
  return sentences;
}

function describeTrust(best: Validity): string {
  if (fairestAuc(best) < HIGH_AUC) return 'Not on these patches.';
  return (best.auc.low ?? 0) < HIGH_AUC
    ? 'Perhaps, but these patches leave it in doubt.'
    : 'One comes close on these patches.';
}

function describeAuc({ auc, aucWithin }: Validity): string {
  const overall = `${decimal(auc.value)} across cases`;
  return aucWithin === null ? `an AUC of ${overall}` : `an AUC of ${decimal(aucWithin)} within a case and ${overall}`;
}

function signalsTable(all: readonly Validity[]): Block {
  const spread = ({ quartiles, count }: Distribution): string =>
    quartiles
      ? `${decimal(quartiles[1])} (${decimal(quartiles[0])}–${decimal(quartiles[2])}) of ${whole(count)}`
      : 'none';
  return table(
    [
      'signal',
      'within a case',
      'AUC (95% interval)',
      'median if correct',
      'median if not',
      'overlap',
      'Spearman',
      'ranks systems',
    ],
    all.map(({ signal, passing, failing, overlap, auc, aucWithin, spearman, ranking }) => [
      signal,
      decimal(aucWithin),
      decimalWithInterval(auc),
      spread(passing),
      spread(failing),
      percent(overlap),
      decimal(spearman),
      decimal(ranking.rho),
    ]),
  );
}

function failuresTable({ signal, highestFailures }: Validity): Block {
  return table(
    ['patch', signal],
    highestFailures.map((point) => [patchCell(point), decimal(point.value, 3)]),
    { title: `The patches that ${signal} rates highest, though they are not correct`, isDetail: true },
  );
}
