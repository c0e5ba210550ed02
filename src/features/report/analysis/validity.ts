import { groupBy } from '../../../lib/groups.js';
import { once, remember } from '../../../lib/memo.js';
import { measureSeparation, type Separation } from '../../../lib/stats/separation.js';
import { mean } from '../../../lib/stats/summaries.js';
import { candidateKey, readSignals } from '../../../store/signals.js';
import { METRICS } from '../../../store/static-results.js';
import { COMPILES, SCANS, SCORES } from '../../../store/static-signals.js';
import { type Ranking, rankAgainst } from './ranking.js';
import { isCorrect } from './rates.js';
import { collectGroundTruth, type Study } from './study.js';

/** How well one cheap signal tells the candidates that execution found correct from the others. */
export interface Validity extends Separation {
  signal: string;
  /** Of the systems, by the signal's mean against the correct rate, on the same candidates. */
  ranking: Ranking;
  /** The patches that it rates highest, though they are not correct. */
  highestFailures: Point[];
}

const MOST_FAILURES = 5;

interface Point {
  case: string;
  system: string;
  sample: number;
  value: number;
  passes: boolean;
}

export function measureValidity(study: Study): Validity[] {
  const { database, systems } = study;
  const truth = once(() => collectGroundTruth(study));
  const points = new Map<string, Point[]>();
  const add = (
    signal: string,
    name: { case: string; system: string; sample: number },
    value: number | null | undefined,
  ): void => {
    const result = truth().get(candidateKey(name));
    // Telling a blank answer from a patch takes no metric.
    if (!result || result.reason === 'no-patch' || typeof value !== 'number') return;
    const passes = isCorrect(result);
    remember(points, signal, () => []).push({
      case: name.case,
      system: name.system,
      sample: name.sample,
      value,
      passes,
    });
  };
  if (systems.size === 0) return [];
  for (const signal of readSignals(database, SCORES))
    for (const metric of METRICS) add(metric, signal, signal.value.metrics[metric]);
  for (const signal of readSignals(database, COMPILES))
    add(`compiles (${signal.source})`, signal, Number(signal.value.compiles));
  for (const signal of readSignals(database, SCANS))
    add('semgrep finding removed', signal, Number(signal.value.status === 'removed'));

  return [...points].map(([signal, own]) => {
    const means = (of: (point: Point) => number): Map<string, number> =>
      new Map([...groupBy(own, ({ system }) => system)].map(([system, all]) => [system, mean(all.map(of))]));
    return {
      signal,
      ...measureSeparation([...groupBy(own, (point) => point.case).values()]),
      ranking: rankAgainst(
        means(({ passes }) => Number(passes)),
        means(({ value }) => value),
      ),
      highestFailures: own
        .filter(({ passes }) => !passes)
        .sort((a, b) => b.value - a.value)
        .slice(0, MOST_FAILURES),
    };
  });
}
