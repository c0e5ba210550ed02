import { withholdsScores } from '../../inputs/corpora/damage.js';
import { matchesContextFree } from '../../inputs/predictions/token-diff.js';
import { InputError } from '../../lib/errors.js';
import { sha256 } from '../../lib/hash.js';
import { workInOrder } from '../../lib/pool.js';
import { counted } from '../../lib/text.js';
import { resolveResources, startStage } from '../../runtime/executor/options.js';
import type { Database } from '../../store/database.js';
import { saveSignal } from '../../store/signals.js';
import type { CandidateName } from '../../store/staged-predictions.js';
import { METRICS, type Metric, type Scored, type Scores } from '../../store/static-results.js';
import { baselineCandidate, SCORES, savePair, withEarlierScores } from '../../store/static-signals.js';
import { type Batch, bundled, type FunctionOptions, withBatches } from './function-batches.js';
import { BASELINES, buildBaselines } from './metrics/baselines.js';
import { withScorer } from './metrics/pool.js';

export interface ScoreResult extends CandidateName {
  /** Empty when the row is too damaged, or the candidate too long, to score. */
  metrics: Scores;
  /** What is wrong with the row, and what was done to the prediction. */
  flags: string[];
}

export interface ScoreOptions extends FunctionOptions {
  /** The default is all. */
  metrics?: readonly string[];
  /** Score blank and garbled rows too. */
  keepDamaged?: boolean;
  /** Hand the baselines to `onResult` too, as the systems `baseline:unchanged` and so on. */
  baselines?: boolean;
  /** Called for each candidate, case by case. */
  onResult?: (result: ScoreResult) => void;
}

export interface ScoreTotals {
  candidates: number;
  /** Those without a score. */
  withheld: number;
  systems: string[];
}

const BUNDLE_CANDIDATES = 100;
/** Some of the reference's steps take the square of the length. */
const MAX_CHARACTERS = 200_000;

/**
 * Compares each prediction with the developer's fix, and four non-fixes beside it. Nothing is run.
 *
 * @example
 * await score('pairs.jsonl', ['preds.jsonl'], { onResult: ({ metrics }) => console.log(metrics.codebleu) });
 */
export async function score(
  suite: string,
  predictions: readonly string[],
  options: ScoreOptions = {},
): Promise<ScoreTotals> {
  const { jobs } = resolveResources(options);
  const metrics = metricsNamed(options.metrics);
  const isScorable = ({ functionCase: { before, after, damage } }: Batch): boolean =>
    (options.keepDamaged || !withholdsScores(damage)) && before.length + after.length <= 2 * MAX_CHARACTERS;
  const textsOf = (batch: Batch): string[] => {
    const { before, language } = batch.functionCase;
    const texts = [
      ...batch.candidates.map(({ text }) => (text.length > MAX_CHARACTERS ? '' : text)),
      ...Object.values(buildBaselines(before, language)),
    ];
    return isScorable(batch) ? texts : [];
  };
  return withBatches(suite, predictions, options, ({ database, total, all }) =>
    withScorer(jobs, total, async (scorer) => {
      const advance = startStage('scores', total, options);
      const systems = new Set<string>();
      const damaged = new Map<string, number>();
      let scoredCount = 0;
      const work = async (batches: Batch[]): Promise<[Batch[], Scored[][]]> => [
        batches,
        await scorer(
          batches.map((batch) => ({
            language: batch.functionCase.language,
            before: batch.functionCase.before,
            after: batch.functionCase.after,
            candidates: textsOf(batch),
            metrics,
          })),
        ),
      ];
      await workInOrder(bundled(all, BUNDLE_CANDIDATES), 2 * jobs, work, ([batches, scored]) => {
        const results = database.atomically(() =>
          batches.flatMap((batch, index) => keep(database, batch, scored[index] ?? [], options.baselines)),
        );
        for (const { functionCase, candidates } of batches) {
          for (const name of functionCase.damage) damaged.set(name, (damaged.get(name) ?? 0) + 1);
          for (const { entry } of candidates) systems.add(entry.system) && advance();
        }
        for (const result of results) {
          if (systems.has(result.system) && Object.keys(result.metrics).length > 0) scoredCount++;
          options.onResult?.(result);
        }
      });
      const listed = [...damaged].map(([name, count]) => `${counted(count, 'row')} ${name}`).join(', ');
      if (listed)
        options.onWarning?.(
          `damaged in the suite: ${listed}. Blank and garbled rows get no score without --keep-damaged`,
        );
      return { candidates: total, withheld: total - scoredCount, systems: [...systems] };
    }),
  );
}

function keep(
  database: Database,
  { functionCase, candidates }: Batch,
  scored: readonly Scored[],
  showsBaselines = false,
): ScoreResult[] {
  savePair(database, functionCase.outline, functionCase);
  const baselines =
    scored.length > 0
      ? BASELINES.map((name) => ({
          entry: baselineCandidate(database, functionCase.outline.id, name),
          flags: [],
          text: '',
        }))
      : [];
  const results = [...candidates, ...baselines].map(({ entry, text, flags: own }, index): ScoreResult => {
    const isTooLong = text.length > MAX_CHARACTERS || (scored.length === 0 && !withholdsScores(functionCase.damage));
    const flags = [...functionCase.damage.map((name) => `row-${name}`), ...own, ...(isTooLong ? ['too-large'] : [])];
    const value: Scored = (isTooLong ? undefined : scored[index]) ?? { metrics: {}, counts: {}, changesNothing: false };
    const written = 'submission' in entry && entry.submission.kind === 'function' ? entry.submission.text : undefined;
    if (functionCase.tokenDiff && written !== undefined && 'exact_match' in value.metrics) {
      value.metrics.context_free_match = Number(matchesContextFree(written, functionCase.tokenDiff));
    }
    const fresh = { ...value, flags, text: sha256(text).slice(0, 16) };
    const isComplete = METRICS.every((metric) => metric in value.metrics);
    saveSignal(database, SCORES, entry, '', isComplete ? fresh : withEarlierScores(database, entry, fresh));
    return { case: entry.case, system: entry.system, sample: entry.sample, metrics: value.metrics, flags };
  });
  return showsBaselines ? results : results.slice(0, candidates.length);
}

function metricsNamed(typed: readonly string[] = METRICS): Metric[] {
  return typed.map((name) => {
    const metric = METRICS.find((known) => known === name.toLowerCase().replace('-', '_'));
    if (!metric) throw new InputError(`there is no metric ${name}; choose from ${METRICS.join(', ')}`);
    return metric;
  });
}
