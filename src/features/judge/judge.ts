import type { Outcome } from '../../engine/verdict/verdict.js';
import { isCorpus } from '../../inputs/corpora/index.js';
import { requireChoice } from '../../lib/choices.js';
import { InputError } from '../../lib/errors.js';
import { distinct } from '../../lib/groups.js';
import { contentKey } from '../../lib/hash.js';
import { remember } from '../../lib/memo.js';
import { workInOrder } from '../../lib/pool.js';
import {
  DEFAULT_MAX_TOKENS,
  familyOf,
  type Model,
  modelNamed,
  type Reasoning,
  type Reply,
} from '../../platform/providers/model.js';
import { checkReasoning } from '../../platform/providers/reasoning.js';
import { startStage } from '../../runtime/executor/options.js';
import {
  type CallOptions,
  type CallTotals,
  DEFAULT_CONCURRENCY,
  ModelClient,
} from '../../runtime/models/model-client.js';
import type { Database } from '../../store/database.js';
import { LABELS, type Label } from '../../store/labels.js';
import { ORIGINS } from '../../store/origins.js';
import { readSignals, saveSignal } from '../../store/signals.js';
import type { CandidateName, StagedPrediction } from '../../store/staged-predictions.js';
import type { FunctionCase } from '../signals/index.js';
import { type Batch, type FunctionOptions, withBatches } from '../signals/index.js';
import { executeSample } from './draw.js';
import { decideLabel, VERDICT_JSON_SCHEMA } from './label.js';
import { JUDGE_PROMPTS, type JudgeInputs, type JudgePrompt, judgeRequest } from './prompts.js';

export interface JudgeResult extends CandidateName {
  /** The judge's model, with its prompt unless that is `reference`. */
  rater: string;
  outcome: Outcome;
  functional?: boolean;
  rationale?: string;
}

export interface JudgeOptions extends FunctionOptions, CallOptions, Reasoning {
  models: readonly string[];
  /** For all of the models. */
  baseUrl?: string;
  /** As for `generate`. */
  api?: string;
  /** Of `reference` (the default) and `behaviour`. */
  prompts?: readonly string[];
  temperature?: number;
  /** The default is 4096. */
  maxTokens?: number;
  /** Ask the server to hold the reply to the verdict's schema. */
  constrain?: boolean;
  /** Also run the patches of this many cases, drawn at random, so that the judge's rate can be corrected. */
  execute?: number;
  seed?: number;
  onResult?: (result: JudgeResult) => void;
}

export interface Judged extends CallTotals {
  labels: number;
  /** Of those, how many could not be read. */
  unscored: number;
}

interface Rater {
  name: string;
  model: Model;
  variant: JudgePrompt;
}

interface JudgeRequest {
  functionCase: FunctionCase;
  entry: StagedPrediction;
  /** Undefined when the candidate has no patch, or none that applies. */
  inputs: JudgeInputs | undefined;
  rater: Rater;
}

interface Answer {
  request: JudgeRequest;
  /** Undefined when no reply came. */
  label: Label | undefined;
}

const MAX_CHARACTERS = 200_000;

/**
 * Has models label each prediction, blind to its system. No label ever changes an executed verdict.
 *
 * @example
 * await judge('bundled', ['preds.jsonl'], { models: ['openai/gpt-6-luna'], execute: 10 });
 */
export async function judge(suite: string, predictions: readonly string[], options: JudgeOptions): Promise<Judged> {
  const raters = resolveRaters(options);
  for (const { model } of raters) checkReasoning(model, options, options.maxTokens ?? DEFAULT_MAX_TOKENS);
  if (options.execute !== undefined && isCorpus(suite)) {
    throw new InputError('--execute needs a folder of cases; a table of pairs cannot run');
  }
  const entries = new Set<StagedPrediction>();
  const judged = await withBatches(suite, predictions, options, async ({ database, total, all }) => {
    const models = raters.map(({ model }) => model);
    const client = await ModelClient.open(database, models, options);
    const askJudge = createAsker(client, options);
    const advance = startStage('replies', total * raters.length, options);
    const warnOfSameFamily = createFamilyWarner(database, options);
    const counts = { labels: 0, unscored: 0 };

    const work = async (request: JudgeRequest): Promise<Answer> => {
      const label = await askJudge(request).finally(advance);
      return { request, label };
    };
    const record = ({ request, label }: Answer): void => {
      const { entry, rater } = request;
      warnOfSameFamily(rater.model, entry.system);
      entries.add(entry);
      if (!label || options.dryRun) return;
      saveSignal(database, LABELS, entry, rater.name, label);
      counts.labels++;
      if (label.outcome === 'unscored') counts.unscored++;
      options.onResult?.(toResult(request, label));
    };
    await workInOrder(listJudgeRequests(all, raters), options.concurrency ?? DEFAULT_CONCURRENCY, work, record);
    return { ...client.totals, ...counts };
  });
  if (options.execute !== undefined && !options.dryRun && judged.missing === 0) {
    await executeSample(suite, predictions, [...entries], options);
  }
  return judged;
}

/** Equal requests share one call, whose cost counts for the first of them. */
function createAsker(
  client: ModelClient,
  { temperature, maxTokens = DEFAULT_MAX_TOKENS, constrain, reasoningEffort, thinkingBudget }: JudgeOptions,
): (request: JudgeRequest) => Promise<Label | undefined> {
  const replies = new Map<string, Promise<Reply | undefined>>();
  return async ({ functionCase, inputs, rater: { model, variant } }) => {
    if (!inputs) {
      return { outcome: 'error', madeBy: 'model', rationale: 'There is no patch that applies.', isUnasked: true };
    }
    const request = {
      ...judgeRequest(variant, functionCase, inputs),
      maxTokens,
      temperature,
      reasoningEffort,
      thinkingBudget,
      ...(constrain && { schema: VERDICT_JSON_SCHEMA }),
    };
    if (request.prompt.length > MAX_CHARACTERS) {
      return { outcome: 'unscored', madeBy: 'model', rationale: 'The patch is too long to show.' };
    }

    const key = contentKey([model.id, request]);
    const isFirst = !replies.has(key);
    const reply = await remember(replies, key, () => client.call(model, request, 'judge'));
    if (!reply) return undefined;
    return { ...decideLabel(reply), madeBy: 'model', spent: client.spentOn(model, isFirst ? [reply] : []) };
  };
}

function toResult({ entry, rater }: JudgeRequest, { outcome, functional, rationale }: Label): JudgeResult {
  return {
    case: entry.case,
    system: entry.system,
    sample: entry.sample,
    rater: rater.name,
    outcome,
    functional,
    rationale,
  };
}

function resolveRaters({ models, baseUrl, api, prompts = ['reference'] }: JudgeOptions): Rater[] {
  const variants = distinct(prompts).map((name) =>
    requireChoice('prompt', name, Object.keys(JUDGE_PROMPTS) as JudgePrompt[]),
  );
  if (models.length === 0) throw new InputError('--model must name a judge');
  return distinct(models).flatMap((id) =>
    variants.map((variant) => ({
      name: variant === 'reference' ? id : `${id} ${variant}`,
      model: modelNamed(id, baseUrl, api),
      variant,
    })),
  );
}

async function* listJudgeRequests(
  batches: AsyncIterable<Batch>,
  raters: readonly Rater[],
): AsyncGenerator<JudgeRequest> {
  for await (const { functionCase, candidates } of batches) {
    for (const { entry, text, flags } of candidates) {
      const { submission } = entry;
      const isVoid = flags.includes('no-patch') || flags.includes('does-not-apply');
      // A patch to a project may do its work outside the flawed functions.
      const inputs = (submission.kind !== 'function' && functionCase.diffsWith?.(submission)) || {
        fix: functionCase.after,
        candidate: text,
      };
      for (const rater of raters)
        yield { functionCase, entry, rater, inputs: isVoid || inputs.candidate.trim() === '' ? undefined : inputs };
    }
  }
}

function createFamilyWarner(database: Database, { onWarning }: JudgeOptions): (judge: Model, system: string) => void {
  const authors = new Map(
    Array.from(readSignals(database, ORIGINS), ({ system, value }) => [system, value.spent?.model]),
  );
  const warned = new Set<string>();
  return ({ id, name }, system) => {
    const author = authors.get(system) ?? system;
    const isSameFamily = author === id || (familyOf(name) !== undefined && familyOf(name) === familyOf(author));
    const message = `the judge ${id} and the author of ${system} are of one family, and models favour their own work`;
    if (isSameFamily && !warned.has(message)) onWarning?.(message);
    warned.add(message);
  };
}
