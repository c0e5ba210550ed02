import { join, resolve } from 'node:path';
import { loadSuite } from '../../inputs/cases/suite.js';
import { folderNameOf, requireFreshFolder } from '../../inputs/cases/write.js';
import type { CorpusOptions } from '../../inputs/corpora/pair.js';
import { withCorpusFiles } from '../../inputs/corpora/write.js';
import { InputError } from '../../lib/errors.js';
import { isWithin } from '../../lib/files.js';
import { DEFAULT_SEED } from '../../lib/stats/random.js';
import { forEachCase } from '../../runtime/executor/command-context.js';
import type { ExecutionOptions } from '../../runtime/executor/options.js';
import { wantsHost } from '../../runtime/executor/toolchain-choice.js';
import { isTable, pairsOfSuite, rereadable } from './rows.js';
import { tally } from './tally.js';
import { createTrainingCodePicker, type TrainingCodePicker } from './training-code.js';
import { type TransformedPair, transformPair } from './transform-pair.js';
import { choicesFor, chooseTransforms } from './transforms/index.js';
import { type SingleTransform, TRANSFORM_NAMES, type TransformName } from './transforms/names.js';
import { makeVariant } from './variant-case.js';

export interface TransformOptions extends CorpusOptions, ExecutionOptions {
  with: TransformName;
  /** A file for a corpus, and an empty folder for runnable cases. */
  out: string;
  /** The corpus that `training-comment` takes code from. The default is the other rows. */
  training?: string;
  /** Also skip the C and C++ rows that call a macro whose definition is not in the row. */
  strict?: boolean;
  seed?: number;
  /** Called for each row that is left out. */
  onSkip?: (row: { id: string; reason: string }) => void;
}

export interface Transformed {
  transform: TransformName;
  rows: number;
  written: number;
  /** By reason. */
  skipped: Record<string, number>;
  /** Written rows that call a macro which is out of sight, and was taken not to depend on what changed. */
  assumed: number;
  /** The transform that each runnable case got. A corpus has it in each row's column `applied`. */
  cases?: { id: string; applied: SingleTransform }[];
}

interface Work extends TransformOptions {
  seed: number;
  totals: Transformed;
  skip(id: string, reason: string): void;
}

/**
 * Rewrites the vulnerable and the fixed code alike, without changing what they do. Ids stay.
 *
 * @example
 * await transformCorpus('pairs.jsonl', { with: 'rename-params', out: 'renamed.jsonl' });
 */
export async function transformCorpus(suite: string, options: TransformOptions): Promise<Transformed> {
  if (!TRANSFORM_NAMES.includes(options.with))
    throw new InputError(`there is no transform ${options.with}; choose from ${TRANSFORM_NAMES.join(', ')}`);
  const totals: Transformed = { transform: options.with, rows: 0, written: 0, skipped: {}, assumed: 0 };
  const skip = (id: string, reason: string): void => {
    tally(totals.skipped, reason);
    options.onSkip?.({ id, reason });
  };
  await (isTable(suite) ? transformRows : transformCases)(suite, {
    ...options,
    seed: options.seed ?? DEFAULT_SEED,
    totals,
    skip,
  });
  return totals;
}

async function lenderFor(
  suite: string,
  { with: name, training, seed, columns, assumeLanguage }: Work,
): Promise<TrainingCodePicker> {
  const isNeeded = name === 'training-comment' || name === 'random';
  return isNeeded
    ? createTrainingCodePicker(pairsOfSuite(training ?? suite, { columns, assumeLanguage }), seed)
    : () => undefined;
}

function transformRows(corpus: string, work: Work): Promise<void> {
  const { seed, totals, only = {} } = work;
  if (Object.values(only).some((list) => list?.length))
    throw new InputError('--case, --language and --cwe choose among runnable cases only');
  const rows = rereadable(corpus, work);
  return withCorpusFiles([work.out], [corpus, work.training ?? corpus], async ([write]) => {
    const lend = await lenderFor(corpus, work);
    for await (const pair of rows()) {
      totals.rows++;
      let result: TransformedPair | string = '';
      for (const applied of chooseTransforms(work.with, seed, pair.id)) {
        result = await transformPair(pair, applied, choicesFor(seed, pair.id, pair.before + pair.after, lend(pair)));
        if (typeof result !== 'string' && work.strict && result.assumed.length > 0) result = 'macro-out-of-sight';
        if (typeof result === 'string') continue;
        const { before, after, assumed } = result;
        write?.({ ...pair, before, after }, { transform: work.with, applied });
        totals.written++;
        if (assumed.length > 0) totals.assumed++;
        break;
      }
      if (typeof result === 'string') work.skip(pair.id, result);
    }
  });
}

async function transformCases(suite: string, work: Work): Promise<void> {
  const { seed, totals, out } = work;
  requireFreshFolder(out);
  if (wantsHost(work)) throw new InputError('--toolchain host would write variants without the pins of their cases');
  if ((await loadSuite(suite)).some(({ folder }) => isWithin(folder, resolve(out))))
    throw new InputError('lies inside a case; name another folder', { file: out });
  const lend = await lenderFor(suite, work);
  const variants = await forEachCase(suite, 'controls', work, async (spec, { sandbox, database }) => {
    const request = { transform: work.with, seed, borrowed: lend(spec), folder: join(out, folderNameOf(spec.id)) };
    return {
      id: spec.id,
      ...(await makeVariant(spec, { ...request, database, sandbox: sandbox.hiding([resolve(out)]) })),
    };
  });
  totals.rows = variants.length;
  totals.cases = variants.filter((variant) => 'applied' in variant);
  totals.written = totals.cases.length;
  for (const variant of variants) if ('skipped' in variant) work.skip(variant.id, variant.skipped);
}
