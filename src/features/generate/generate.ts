import { classifyFault } from '../../engine/verdict/faults.js';
import { withholdsScores } from '../../inputs/corpora/damage.js';
import { countWhere } from '../../lib/groups.js';
import { workInOrder } from '../../lib/pool.js';
import { counted } from '../../lib/text.js';
import { withTemporaryFolder } from '../../platform/host/cache.js';
import { DEFAULT_MAX_TOKENS, modelNamed } from '../../platform/providers/model.js';
import { startStage } from '../../runtime/executor/options.js';
import { type CallTotals, DEFAULT_CONCURRENCY, ModelClient } from '../../runtime/models/model-client.js';
import { checkOutput, fieldsOf, type PredictionRow, writePredictions } from '../../runtime/models/output.js';
import { costOf } from '../../runtime/models/prices.js';
import { type CaseOutline, noteCase } from '../../store/case-records.js';
import { Database, DEFAULT_STORE } from '../../store/database.js';
import { ORIGINS } from '../../store/origins.js';
import { saveSignal } from '../../store/signals.js';
import { enterOne } from '../../store/staged-predictions.js';
import { openFunctionSuite, score } from '../signals/index.js';
import { attemptsAt, type GenerationAttempt, type Method } from './attempts.js';
import { examplesFor, readPool } from './examples.js';
import { compilerFeedback, pocFeedback } from './feedback.js';
import { type GenerateOptions, listDisclosures, nameOfPrompt, resolvePrompting, usesExamples } from './options.js';
import { buildTask, type GenerationTask } from './task.js';

export interface Generated extends CallTotals {
  /** One, or one for each round of feedback. */
  systems: string[];
  /** Rows of this run in the output. */
  predictions: number;
  cutOff: number;
  refused: number;
}

const DEFAULT_ROUNDS = 3;
const DEFAULT_SHOTS = 2;

/**
 * Asks a model for patches, and writes them as predictions. Every reply is kept in the store, and never paid for twice.
 *
 * @example
 * await generate('bundled', { model: 'openai/gpt-5-mini', samples: 5, out: 'mini.jsonl', maxCost: 2 });
 */
export async function generate(suite: string, options: GenerateOptions): Promise<Generated> {
  const store = options.store ?? DEFAULT_STORE;
  const database = options.dryRun ? Database.openOrEmpty(store) : Database.open(store, 'create');
  const generated = await withTemporaryFolder((scratch) => generateWith(database, suite, scratch, options)).finally(
    () => database.close(),
  );
  // The report shows each round's similarity beside its pass rate.
  if (options.feedback && generated.predictions > 0)
    await score(suite, [options.out], { ...options, onWarning: undefined });
  return generated;
}

async function generateWith(
  database: Database,
  suite: string,
  scratch: string,
  options: GenerateOptions,
): Promise<Generated> {
  const {
    samples = 1,
    shots = DEFAULT_SHOTS,
    maxTokens = DEFAULT_MAX_TOKENS,
    temperature,
    topP,
    dryRun = false,
  } = options;
  const model = modelNamed(options.model, options.baseUrl);
  const prompting = await resolvePrompting(options, model);
  await checkOutput(options.out, dryRun);
  const client = await ModelClient.open(database, [model], options);
  const { everyCase, tasks, unreadable } = await openTasks(database, suite, options);
  const subjects = tasks.map(({ functionCase }) => functionCase);
  const pool = usesExamples(prompting)
    ? await readPool(options.pool as string, { outlines: everyCase, subjects }, options)
    : undefined;
  const examples = new Map(tasks.map((task) => [task, pool ? examplesFor(task.functionCase, pool, shots) : []]));
  const short = pool ? countWhere(examples.values(), ({ length }) => length < shots) : 0;
  if (short > 0)
    options.onWarning?.(`the pool has fewer than ${shots} examples of the same weakness for ${counted(short, 'case')}`);

  const rounds = options.feedback ? (options.rounds ?? DEFAULT_ROUNDS) : 0;
  const feedback = await (options.feedback === 'compile'
    ? compilerFeedback(tasks, options.harness ?? 'inferred', scratch, options)
    : options.feedback && pocFeedback(suite, database, options));
  const method: Method = {
    model,
    client,
    prompting,
    sampling: { maxTokens, temperature, topP },
    rounds,
    feedback: feedback || undefined,
    isDryRun: dryRun,
  };
  const series =
    options.system ?? model.name + (prompting.strategy === 'zero-shot' ? '' : ` ${nameOfPrompt(prompting.strategy)}`);
  const systems = Array.from({ length: rounds + 1 }, (_, round) => (round === 0 ? series : `${series} round ${round}`));

  const draws = tasks.flatMap((task) => Array.from({ length: samples }, (_, sample) => ({ task, sample })));
  const advance = startStage('replies', draws.length, options);
  const disclosures = listDisclosures(options, prompting);
  const rows: PredictionRow[] = [];
  let unchecked = 0;
  const work = async ({ task, sample }: (typeof draws)[number]): Promise<PredictionRow[]> => {
    const attempts = await attemptsAt(task, examples.get(task) ?? [], sample, method).catch(
      (error): GenerationAttempt[] => {
        const { detail } = classifyFault(error);
        if (sample === 0) options.onWarning?.(`no feedback can be given: ${detail}`);
        unchecked++;
        return [];
      },
    );
    advance();
    return (dryRun ? [] : attempts).map(({ submission, reply, spent, checked }, number) => {
      const name = { case: task.functionCase.outline.id, system: systems[number] as string, sample };
      const round = checked && { series, number, on: options.feedback as string, ...checked };
      database.atomically(() => {
        noteCase(database, task.functionCase.outline);
        saveSignal(database, ORIGINS, enterOne(database, name, submission), '', {
          disclosures,
          spent,
          finish: reply.finish,
          round,
        });
      });
      const { inputTokens, outputTokens, seconds } = spent;
      const call = {
        model: model.id,
        finish: reply.finish,
        dropped: reply.dropped,
        inputTokens,
        outputTokens,
        seconds,
      };
      return { ...name, ...fieldsOf(submission), ...call, cost: costOf(spent, spent.price) };
    });
  };
  await workInOrder(draws, options.concurrency ?? DEFAULT_CONCURRENCY, work, (own) => void rows.push(...own));
  if (!dryRun) await writePredictions(options.out, rows);
  const ending = (finish: string): number => countWhere(rows, (row) => row.finish === finish);
  const missing = client.totals.missing + unchecked + unreadable * samples;
  return {
    ...client.totals,
    missing,
    systems,
    predictions: rows.length,
    cutOff: ending('cut-off'),
    refused: ending('refused'),
  };
}

async function openTasks(
  database: Database,
  suite: string,
  options: GenerateOptions,
): Promise<{ everyCase: CaseOutline[]; tasks: GenerationTask[]; unreadable: number }> {
  const { everyCase, selected, open } = await openFunctionSuite(suite, database, options);
  const tasks: GenerationTask[] = [];
  let unreadable = 0;
  let damaged = 0;
  for (const { id } of selected) {
    const functionCase = await open(id).catch((error) =>
      options.onWarning?.(`${id} is left out: ${classifyFault(error).detail}`),
    );
    if (!functionCase) unreadable++;
    else if (withholdsScores(functionCase.damage)) damaged++;
    else tasks.push(buildTask(functionCase, options.reply === 'file' ? 'file' : 'function'));
  }
  if (damaged > 0) options.onWarning?.(`left out ${counted(damaged, 'blank or garbled row')}`);
  return { everyCase, tasks, unreadable };
}
