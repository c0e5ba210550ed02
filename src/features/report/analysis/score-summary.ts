import { byText, distinct } from '../../../lib/groups.js';
import { remember } from '../../../lib/memo.js';
import { clusteredBootstrap } from '../../../lib/stats/bootstrap.js';
import type { Estimate } from '../../../lib/stats/estimate.js';
import { DEFAULT_SEED, seededRandom, shuffleInPlace } from '../../../lib/stats/random.js';
import { casesWithSignal, readSignals } from '../../../store/signals.js';
import { METRICS, type Metric, type Scored, type Scores } from '../../../store/static-results.js';
import { BASELINE, SCORES } from '../../../store/static-signals.js';
import { BASELINES, bleuOf, codebleuOf } from '../../signals/index.js';
import type { Study } from './study.js';

export interface ScoreSummary {
  system: string;
  isBaseline: boolean;
  samples: number;
  /** Of those, how many have no score. */
  withheld: number;
  /** Cases that another system answered and this one did not. They are in none of its figures. */
  missing: number;
  /** The mean of the samples' own scores, with an interval clustered by case. */
  perSample: Partial<Record<Metric, Estimate>>;
  /** From counts added up over all samples, as a corpus-level call gives it. */
  pooled: { bleu?: number; codebleu?: number };
  changesNothing: number | null;
  /** diff_F1 of the samples that change something. */
  diffF1OfChanged: number | null;
  /** The metrics on which the unchanged function scores at least as much, on the same cases. */
  noBetterThanNothing: Metric[];
  /** Those of them on which it scores more. */
  worseThanNothing: Metric[];
}

/** Cases are dealt into this many clusters, so that memory does not grow with them. */
const BLOCKS = 200;
const ROUNDING = 1e-9;

class Totals {
  samples = 0;
  scored = 0;
  unchanged = 0;
  readonly changed = [0, 0];
  readonly counts: Scored['counts'] = {};
  /** By metric and block: the sum and the count. */
  readonly sums = new Map<Metric, Map<number, number[]>>();
  /** By metric: the summed lead over the unchanged function, where that has a score. */
  readonly leads = new Map<Metric, number>();

  add({ metrics, counts, changesNothing }: Scored, block: number, ofNothing: Scores | undefined): void {
    this.samples++;
    if (Object.keys(metrics).length === 0) return;
    this.scored++;
    if (changesNothing) this.unchanged++;
    else if (typeof metrics.diff_f1 === 'number') addTo(this.changed, [metrics.diff_f1, 1]);
    for (const name of ['bleu', 'codebleu'] as const) {
      const own = counts[name];
      if (own) this.counts[name] = addTo(this.counts[name] ?? [], own);
    }
    for (const metric of METRICS) {
      const value = metrics[metric];
      if (typeof value !== 'number') continue;
      addTo(
        remember(
          remember(this.sums, metric, () => new Map()),
          block,
          () => [],
        ),
        [value, 1],
      );
      const baseline = ofNothing?.[metric];
      if (typeof baseline === 'number') this.leads.set(metric, (this.leads.get(metric) ?? 0) + value - baseline);
    }
  }
}

function addTo(totals: number[], values: readonly number[]): number[] {
  for (const [index, value] of values.entries()) totals[index] = (totals[index] ?? 0) + value;
  return totals;
}

/** The systems, then the baselines on the cases that any of them answered. */
export function summariseScores(study: Study): ScoreSummary[] {
  const ofNothing = new Map<string, Scores>();
  const baselines = [...readSignals(study.database, SCORES, BASELINE)].filter((signal) => study.cases.has(signal.case));
  for (const { case: id, system, value } of baselines)
    if (system === `${BASELINE}unchanged`) ofNothing.set(id, value.metrics);
  const answered = answeredIn(study);
  const ids = distinct([...answered.values()].flat());
  const totals = new Map<string, Totals>();
  const blocks = dealIntoBlocks(ids);
  const add = ({ case: id, system, value }: (typeof baselines)[number]): void =>
    remember(totals, system, () => new Totals()).add(value, blocks.get(id) as number, ofNothing.get(id));
  for (const signal of readSignals(study.database, SCORES))
    if (study.covers(signal) && !signal.system.startsWith(BASELINE)) add(signal);
  const systems = [...totals.keys()].sort(byText);
  for (const signal of baselines) if (blocks.has(signal.case)) add(signal);
  return [...systems, ...BASELINES.map((name) => BASELINE + name)].flatMap((system) => {
    const own = totals.get(system);
    return own ? summarise(system, own, ids.length - (answered.get(system) ?? ids).length) : [];
  });
}

/** Sorting first makes the deal independent of the order of the input. */
function dealIntoBlocks(ids: readonly string[]): Map<string, number> {
  const deck = ids.toSorted(byText);
  shuffleInPlace(seededRandom(DEFAULT_SEED), deck);
  return new Map(deck.map((id, index) => [id, index % BLOCKS]));
}

function answeredIn(study: Study): Map<string, string[]> {
  const systems = [...casesWithSignal(study.database, SCORES)].filter(([system]) => !system.startsWith(BASELINE));
  return new Map(systems.map(([system, ids]) => [system, ids.filter((id) => study.covers({ case: id, system }))]));
}

function summarise(
  system: string,
  { samples, scored, unchanged, changed, counts, sums, leads }: Totals,
  missing: number,
): ScoreSummary {
  const [changedSum = 0, changedCount = 0] = changed;
  const measured = METRICS.flatMap((metric) =>
    sums.has(metric) ? [[metric, [...(sums.get(metric)?.values() ?? [])]] as const] : [],
  );
  return {
    system,
    isBaseline: system.startsWith(BASELINE),
    samples,
    withheld: samples - scored,
    missing,
    perSample: Object.fromEntries(
      measured.map(([metric, blocks]) => [
        metric,
        clusteredBootstrap(blocks, ([sum = 0, count = 0]) => sum / count, { replicates: 500 }),
      ]),
    ),
    pooled: {
      ...(counts.bleu && { bleu: bleuOf(counts.bleu) }),
      ...(counts.codebleu && { codebleu: codebleuOf(counts.codebleu).codebleu }),
    },
    changesNothing: scored === 0 ? null : unchanged / scored,
    diffF1OfChanged: changedCount === 0 ? null : changedSum / changedCount,
    noBetterThanNothing: METRICS.filter((metric) => (leads.get(metric) ?? 1) <= ROUNDING),
    worseThanNothing: METRICS.filter((metric) => (leads.get(metric) ?? 1) < -ROUNDING),
  };
}
