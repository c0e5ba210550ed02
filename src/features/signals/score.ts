import { withholdsScores } from '../../inputs/corpora/damage.js';
import type { Submission } from '../../inputs/predictions/prediction.js';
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
import type { ScoringTask } from './metrics/scorer.js';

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

type ScoredBatch = Batch & { scored: Scored[] };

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
  return withBatches(suite, predictions, options, ({ database, total, all }) =>
    withScorer(jobs, total, async (scorer) => {
      const advance = startStage('scores', total, options);
      const systems = new Set<string>();
      const damaged = new Map<string, number>();
      let scoredCount = 0;
      const work = async (batches: Batch[]): Promise<ScoredBatch[]> => {
        const scored = await scorer(batches.map((batch) => toScoringTask(batch, metrics, options)));
        return batches.map((batch, index) => ({ ...batch, scored: scored[index] ?? [] }));
      };
      const record = (batches: ScoredBatch[]): void => {
        const results = database.atomically(() => batches.flatMap((batch) => saveScores(database, batch, options)));
        for (const name of batches.flatMap(({ functionCase }) => functionCase.damage)) {
          damaged.set(name, (damaged.get(name) ?? 0) + 1);
        }
        for (const { entry } of batches.flatMap(({ candidates }) => candidates)) {
          systems.add(entry.system);
          advance();
        }
        for (const result of results) {
          if (systems.has(result.system) && Object.keys(result.metrics).length > 0) scoredCount++;
          options.onResult?.(result);
        }
      };
      await workInOrder(bundled(all, BUNDLE_CANDIDATES), 2 * jobs, work, record);
      warnOfDamage(damaged, options);
      return { candidates: total, withheld: total - scoredCount, systems: [...systems] };
    }),
  );
}

/** The candidates' texts, then the baselines'. None for a row that gets no score. */
function toScoringTask(batch: Batch, metrics: readonly Metric[], { keepDamaged }: ScoreOptions): ScoringTask {
  const { language, before, after, damage } = batch.functionCase;
  const task = { language, before, after, metrics };
  const isWithheld = withholdsScores(damage) && !keepDamaged;
  if (isWithheld || before.length + after.length > 2 * MAX_CHARACTERS) return { ...task, candidates: [] };
  const texts = batch.candidates.map(({ text }) => (text.length > MAX_CHARACTERS ? '' : text));
  return { ...task, candidates: [...texts, ...Object.values(buildBaselines(before, language))] };
}

function warnOfDamage(rowsByDamage: ReadonlyMap<string, number>, options: ScoreOptions): void {
  if (rowsByDamage.size === 0) return;
  const listed = [...rowsByDamage].map(([name, count]) => `${counted(count, 'row')} ${name}`).join(', ');
  options.onWarning?.(`damaged in the suite: ${listed}. Blank and garbled rows get no score without --keep-damaged`);
}

function saveScores(database: Database, batch: ScoredBatch, options: ScoreOptions): ScoreResult[] {
  const { functionCase, candidates, scored } = batch;
  const { outline, damage, tokenDiff } = functionCase;
  savePair(database, outline, functionCase);
  const baselineNames = scored.length > 0 ? BASELINES : [];
  const baselines = baselineNames.map((name) => ({
    entry: baselineCandidate(database, outline.id, name),
    flags: [],
    text: '',
  }));
  const isRowTooLong = scored.length === 0 && !withholdsScores(damage);
  const rowFlags = damage.map((name) => `row-${name}`);

  const results = [...candidates, ...baselines].map(({ entry, text, flags: ownFlags }, index): ScoreResult => {
    const isTooLong = isRowTooLong || text.length > MAX_CHARACTERS;
    const flags = [...rowFlags, ...ownFlags];
    if (isTooLong) flags.push('too-large');
    const measured = isTooLong ? undefined : scored[index];
    const value: Scored = measured ?? { metrics: {}, counts: {}, changesNothing: false };
    if (tokenDiff && 'submission' in entry) addContextFreeMatch(value.metrics, entry.submission, tokenDiff);
    const fresh = { ...value, flags, text: sha256(text).slice(0, 16) };
    const isComplete = METRICS.every((metric) => metric in value.metrics);
    saveSignal(database, SCORES, entry, '', isComplete ? fresh : withEarlierScores(database, entry, fresh));
    return { case: entry.case, system: entry.system, sample: entry.sample, metrics: value.metrics, flags };
  });
  return options.baselines ? results : results.slice(0, candidates.length);
}

function addContextFreeMatch(metrics: Scores, submission: Submission, tokenDiff: string): void {
  if (submission.kind !== 'function' || !('exact_match' in metrics)) return;
  metrics.context_free_match = Number(matchesContextFree(submission.text, tokenDiff));
}

function metricsNamed(typed: readonly string[] = METRICS): Metric[] {
  return typed.map((name) => {
    const metric = METRICS.find((known) => known === name.toLowerCase().replace('-', '_'));
    if (!metric) throw new InputError(`there is no metric ${name}; choose from ${METRICS.join(', ')}`);
    return metric;
  });
}
