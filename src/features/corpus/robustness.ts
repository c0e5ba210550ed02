import { basename, extname, join } from 'node:path';
import { loadSuite } from '../../inputs/cases/suite.js';
import { folderNameOf } from '../../inputs/cases/write.js';
import { readCorpus } from '../../inputs/corpora/index.js';
import { InputError } from '../../lib/errors.js';
import { remember } from '../../lib/memo.js';
import { clusteredBootstrap } from '../../lib/stats/bootstrap.js';
import type { Estimate } from '../../lib/stats/estimate.js';
import { pairedDifference } from '../../lib/stats/paired-difference.js';
import { mean, sum } from '../../lib/stats/summaries.js';
import type { Tally } from '../../lib/stats/tally.js';
import { Database, DEFAULT_STORE } from '../../store/database.js';
import { type Drop, saveDrops } from '../../store/facts.js';
import { METRICS } from '../../store/static-results.js';
import { run } from '../run/index.js';
import type { FunctionOptions } from '../signals/index.js';
import { score } from '../signals/index.js';
import { isTable } from './rows.js';

/** A suite, with the predictions that were made on it. */
export interface Answered {
  suite: string;
  predictions: string;
}

export interface RobustnessOptions extends FunctionOptions {
  /** For corpora. The default is `exact_match`, `bleu` and `codebleu`. Runnable cases are judged by running. */
  metrics?: readonly string[];
}

/** By system, measure and case: the samples' values. */
type Values = Map<string, Map<string, Map<string, number[]>>>;

const IS_A_RATE = ['correct', 'exact_match'];

/**
 * The paired drop from the original cases to each transformed form. It is kept in the store for the report.
 *
 * @example
 * await robustness({ suite: 'pairs.jsonl', predictions: 'a.jsonl' }, [{ suite: 'renamed.jsonl', predictions: 'b.jsonl' }]);
 */
export async function robustness(
  original: Answered,
  transformed: readonly Answered[],
  options: RobustnessOptions = {},
): Promise<Drop[]> {
  const store = options.store ?? DEFAULT_STORE;
  const mixed = transformed.find(({ suite }) => isTable(suite) !== isTable(original.suite));
  if (mixed)
    throw new InputError('and the original must both be corpora, or both runnable cases', { file: mixed.suite });
  const names = await Promise.all(transformed.map(({ suite }) => readTransformName(suite, options)));
  const ofOriginal = await measureValues(original, options);
  const drops: Drop[] = [];
  for (const [index, variant] of transformed.entries()) {
    const isTwice = names.indexOf(names[index] as string) !== index;
    const transform = isTwice ? `${names[index]} (${index + 1})` : (names[index] as string);
    // The ids are those of the originals, so the results need a store of their own.
    const own = join(store, 'transformed', folderNameOf(transform));
    const ofVariant = await measureValues(variant, { ...options, store: own, only: undefined });
    const before = drops.length;
    for (const [system, measures] of ofOriginal) {
      // A system that is named by its file has another name on each side.
      const partner =
        ofVariant.get(system) ?? (ofOriginal.size * ofVariant.size === 1 ? [...ofVariant.values()][0] : undefined);
      const found = [...measures].flatMap(([measure, cases]) =>
        dropOf({ system, transform, measure }, cases, partner?.get(measure)),
      );
      drops.push(...found);
    }
    if (drops.length === before)
      throw new InputError(`has no system and case in common with ${original.predictions}`, {
        file: variant.predictions,
      });
  }
  const database = Database.open(store, 'create');
  try {
    saveDrops(database, drops);
  } finally {
    database.close();
  }
  return drops;
}

async function readTransformName(suite: string, { columns, assumeLanguage }: FunctionOptions): Promise<string> {
  for await (const { transform } of isTable(suite)
    ? readCorpus(suite, { columns, assumeLanguage })
    : await loadSuite(suite))
    return transform ?? basename(suite, extname(suite));
  return suite;
}

async function measureValues({ suite, predictions }: Answered, options: RobustnessOptions): Promise<Values> {
  const values: Values = new Map();
  const add = (name: { system: string; case: string }, measure: string, value: number): void => {
    const cases = remember(
      remember(values, name.system, () => new Map()),
      measure,
      () => new Map<string, number[]>(),
    );
    remember(cases, name.case, (): number[] => []).push(value);
  };
  const { metrics = ['exact_match', 'bleu', 'codebleu'] } = options;
  if (isTable(suite))
    await score(suite, [predictions], {
      ...options,
      metrics,
      onResult: (result) => {
        for (const metric of METRICS)
          if (typeof result.metrics[metric] === 'number') add(result, metric, result.metrics[metric]);
      },
    });
  else
    await run(suite, [predictions], {
      ...options,
      onResult: (result) =>
        void (result.outcome === 'unscored' || add(result, 'correct', Number(result.outcome === 'correct'))),
    });
  return values;
}

function dropOf(
  name: Pick<Drop, 'system' | 'transform' | 'measure'>,
  original: ReadonlyMap<string, number[]>,
  transformed: ReadonlyMap<string, number[]> | undefined,
): Drop[] {
  const pairs = [...original].flatMap(([id, a]) =>
    transformed?.has(id) ? { a, b: transformed.get(id) as number[] } : [],
  );
  if (pairs.length === 0) return [];
  const means = pairs.map(({ a, b }) => [mean(a), mean(b), 1] as const);
  const meanOf = (side: 0 | 1): number => mean(means.map((one) => one[side]));
  const tallyOf = (values: readonly number[]): Tally => ({ successes: sum(values), samples: values.length });
  const drop: Estimate = IS_A_RATE.includes(name.measure)
    ? pairedDifference(pairs.map(({ a, b }) => ({ a: tallyOf(a), b: tallyOf(b) }))).difference
    : clusteredBootstrap(means, ([a = 0, b = 0, count = 0]) => (a - b) / count);
  return [{ ...name, cases: pairs.length, original: meanOf(0), transformed: meanOf(1), drop }];
}
