import { classifyFault } from '../../engine/verdict/faults.js';
import { withholdsScores } from '../../inputs/corpora/damage.js';
import type { FunctionPair } from '../../inputs/corpora/pair.js';
import { countWhere } from '../../lib/groups.js';
import { workInOrder } from '../../lib/pool.js';
import { counted } from '../../lib/text.js';
import { withTemporaryFolder } from '../../platform/host/cache.js';
import { DEFAULT_MAX_TOKENS, type Model, modelNamed } from '../../platform/providers/model.js';
import { startStage } from '../../runtime/executor/options.js';
import { type CallTotals, DEFAULT_CONCURRENCY, ModelClient } from '../../runtime/models/model-client.js';
import { checkOutput, fieldsOf, type PredictionRow, writePredictions } from '../../runtime/models/output.js';
import { type CaseOutline, noteCase } from '../../store/case-records.js';
import { Database, DEFAULT_STORE } from '../../store/database.js';
import { ORIGINS, type Origin } from '../../store/origins.js';
import { saveSignal } from '../../store/signals.js';
import { enterOne } from '../../store/staged-predictions.js';
import { openFunctionSuite, score } from '../signals/index.js';
import { attemptsAt, type GenerationAttempt, type Method } from './attempts.js';
import { examplesFor, readPool } from './examples.js';
import { compilerFeedback, type Feedback, pocFeedback } from './feedback.js';
import { type GenerateOptions, listDisclosures, nameOfPrompt, resolvePrompting, usesExamples } from './options.js';
import type { Prompting } from './prompts.js';
import { buildTask, type GenerationTask } from './task.js';

export interface Generated extends CallTotals {
  /** One, or one for each round of feedback. */
  systems: string[];
  /** Rows of this run in the output. */
  predictions: number;
  cutOff: number;
  refused: number;
}

/** What all attempts of one run are saved with. */
interface GenerationRun {
  database: Database;
  model: Model;
  /** The system's name, without a round. */
  series: string;
  disclosures: Origin['disclosures'];
  options: GenerateOptions;
}

interface Draw {
  task: GenerationTask;
  sample: number;
}

const DEFAULT_ROUNDS = 3;
const DEFAULT_SHOTS = 2;

/**
 * Asks a model for patches, and writes them as predictions. Every reply is kept in the store, and never paid for twice.
 *
 * @example
 * await generate('bundled', { model: 'openai/gpt-6-luna', samples: 5, out: 'luna.jsonl', maxCost: 2 });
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
  const { samples = 1, maxTokens = DEFAULT_MAX_TOKENS, temperature, topP, dryRun = false } = options;
  const model = modelNamed(options.model, options.baseUrl, options.api);
  const prompting = await resolvePrompting(options, model);
  await checkOutput(options.out, dryRun);
  const client = await ModelClient.open(database, [model], options);
  const { everyCase, tasks, unreadable } = await openTasks(database, suite, options);
  const examples = usesExamples(prompting) ? await chooseExamples(tasks, everyCase, options) : undefined;

  const rounds = options.feedback ? (options.rounds ?? DEFAULT_ROUNDS) : 0;
  const feedback = await openFeedback(database, suite, tasks, scratch, options);
  const { reasoningEffort, thinkingBudget } = options;
  const sampling = { maxTokens, temperature, topP, reasoningEffort, thinkingBudget };
  const method: Method = { model, client, prompting, sampling, rounds, feedback, isDryRun: dryRun };
  const series = options.system ?? defaultSystemName(model, prompting);
  const run: GenerationRun = { database, model, series, disclosures: listDisclosures(options, prompting), options };

  const draws = tasks.flatMap((task) => Array.from({ length: samples }, (_, sample) => ({ task, sample })));
  const advance = startStage('replies', draws.length, options);
  const rows: PredictionRow[] = [];
  let unchecked = 0;
  const work = async (draw: Draw): Promise<PredictionRow[]> => {
    const { task, sample } = draw;
    let attempts: GenerationAttempt[] = [];
    try {
      attempts = await attemptsAt(task, examples?.get(task) ?? [], sample, method);
    } catch (error) {
      const { detail } = classifyFault(error);
      if (sample === 0) options.onWarning?.(`no feedback can be given: ${detail}`);
      unchecked++;
    }
    advance();
    if (dryRun) return [];
    return attempts.map((attempt, round) => saveAttempt(run, draw, attempt, round));
  };
  await workInOrder(draws, options.concurrency ?? DEFAULT_CONCURRENCY, work, (own) => void rows.push(...own));
  if (!dryRun) await writePredictions(options.out, rows);

  const countEnding = (finish: string): number => countWhere(rows, (row) => row.finish === finish);
  return {
    ...client.totals,
    missing: client.totals.missing + unchecked + unreadable * samples,
    systems: Array.from({ length: rounds + 1 }, (_, round) => systemOfRound(series, round)),
    predictions: rows.length,
    cutOff: countEnding('cut-off'),
    refused: countEnding('refused'),
  };
}

function defaultSystemName(model: Model, { strategy }: Prompting): string {
  return strategy === 'zero-shot' ? model.name : `${model.name} ${nameOfPrompt(strategy)}`;
}

function systemOfRound(series: string, round: number): string {
  return round === 0 ? series : `${series} round ${round}`;
}

async function chooseExamples(
  tasks: readonly GenerationTask[],
  everyCase: CaseOutline[],
  options: GenerateOptions,
): Promise<Map<GenerationTask, FunctionPair[]>> {
  const { shots = DEFAULT_SHOTS } = options;
  const subjects = tasks.map(({ functionCase }) => functionCase);
  const pool = await readPool(options.pool as string, { outlines: everyCase, subjects }, options);
  const examples = new Map(tasks.map((task) => [task, examplesFor(task.functionCase, pool, shots)]));
  const short = countWhere(examples.values(), ({ length }) => length < shots);
  if (short > 0)
    options.onWarning?.(`the pool has fewer than ${shots} examples of the same weakness for ${counted(short, 'case')}`);
  return examples;
}

async function openFeedback(
  database: Database,
  suite: string,
  tasks: readonly GenerationTask[],
  scratch: string,
  options: GenerateOptions,
): Promise<Feedback | undefined> {
  if (!options.feedback) return undefined;
  if (options.feedback === 'compile') return compilerFeedback(tasks, options.harness ?? 'inferred', scratch, options);
  return pocFeedback(suite, database, scratch, options);
}

/** Notes in the store where the attempt came from, and gives its row of the output. */
function saveAttempt(
  { database, model, series, disclosures, options }: GenerationRun,
  { task, sample }: Draw,
  { submission, reply, spent, checked }: GenerationAttempt,
  number: number,
): PredictionRow {
  const { outline } = task.functionCase;
  const { finish, dropped } = reply;
  const name = { case: outline.id, system: systemOfRound(series, number), sample };
  const round = checked && { series, number, on: options.feedback as string, ...checked };
  database.atomically(() => {
    noteCase(database, outline);
    saveSignal(database, ORIGINS, enterOne(database, name, submission), '', { disclosures, spent, finish, round });
  });
  const { inputTokens, cacheReadTokens, outputTokens, seconds, billed = null } = spent;
  const call = { model: model.id, finish, dropped, inputTokens, cacheReadTokens, outputTokens, seconds };
  return { ...name, ...fieldsOf(submission), ...call, cost: billed };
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
