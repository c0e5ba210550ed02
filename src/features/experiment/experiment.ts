import { basename, extname, join } from 'node:path';
import { isCorpus } from '../../inputs/corpora/index.js';
import { sum } from '../../lib/stats/summaries.js';
import { DEFAULT_MAX_TOKENS, modelNamed, requireApiKey } from '../../platform/providers/model.js';
import { checkReasoning } from '../../platform/providers/reasoning.js';
import type { CallOptions, CallTotals } from '../../runtime/models/model-client.js';
import { checkOutput } from '../../runtime/models/output.js';
import { loadPrices, requirePrices, total } from '../../runtime/models/prices.js';
import { DEFAULT_STORE } from '../../store/database.js';
import { agent, checkAgent } from '../agents/index.js';
import { generate, resolvePrompting } from '../generate/index.js';
import { judge } from '../judge/index.js';
import { type Report, report } from '../report/index.js';
import { run } from '../run/index.js';
import { compile, type FunctionOptions, score } from '../signals/index.js';
import { expandAgentCells, expandCells, requireDistinct } from './cells.js';
import { type Design, modelOptionsIn, readDesign } from './design.js';

export interface ExperimentOptions extends Omit<FunctionOptions, 'verbatim' | 'only'>, CallOptions {
  /** The folder for the predictions and the report. The default is the file's name without its extension. */
  out?: string;
  /** In place of the file's own. */
  suite?: string;
  pool?: string;
}

export interface Experimented extends CallTotals {
  systems: string[];
  /** Patches that could not be run, and labels that could not be read. */
  unscored: number;
  /** Absent after a dry run, when the work was stopped, and when no reply came at all. */
  report?: Report;
}

/**
 * Runs a grid of models, prompts and budgets through generation, scoring, execution, judging and the report.
 *
 * @example
 * const { cost } = await experiment('examples/experiments/judge-calibration.yaml', { dryRun: true });
 */
export async function experiment(file: string, options: ExperimentOptions = {}): Promise<Experimented> {
  const plan = await readPlan(file, options);
  await checkPlan(plan);

  const totals: Experimented = { asked: 0, reused: 0, missing: 0, cost: 0, systems: [], unscored: 0 };
  await generateCells(plan, totals);
  if (totals.stopped) return totals;
  if (options.dryRun) {
    if (plan.design.judges.length + plan.agentCells.length > 0) {
      options.onWarning?.('judges and agents are not in this estimate: their requests are not known in advance');
    }
    return totals;
  }
  await runAgentCells(plan, totals);
  if (totals.asked + totals.reused === 0) return totals;

  await gradePredictions(plan, totals);
  await askJudges(plan, totals);
  if (totals.stopped) return totals;
  return { ...totals, report: await writeReport(plan, totals.systems) };
}

/** The design with the user's overrides, and its grid written out. */
interface ExperimentPlan {
  design: Design;
  suite: string;
  out: string;
  cells: ReturnType<typeof expandCells>;
  agentCells: ReturnType<typeof expandAgentCells>;
  /** The files that the cells write. */
  predictions: string[];
  /** In dollars, for the whole experiment. A dry run has none. */
  maxCost: number | undefined;
  /** The options that every step gets. */
  common: ExperimentOptions & Pick<FunctionOptions, 'only'>;
}

async function readPlan(file: string, options: ExperimentOptions): Promise<ExperimentPlan> {
  const design = await readDesign(file);
  const { suite = design.suite, out = basename(file, extname(file)), maxCost = design.max_cost } = options;
  const cells = expandCells(design, out, options.pool ?? design.pool);
  const agentCells = expandAgentCells(design, out);
  return {
    design,
    suite,
    out,
    cells,
    agentCells,
    predictions: [...cells, ...agentCells].map((cell) => cell.out),
    maxCost: options.dryRun ? undefined : maxCost,
    common: { ...options, only: { ids: design.cases, languages: design.languages } },
  };
}

/** A mistake in the last cell must show before the first is paid for. */
async function checkPlan({ design, suite, cells, agentCells, maxCost, common }: ExperimentPlan): Promise<void> {
  const { dryRun } = common;
  requireDistinct([...cells, ...agentCells]);
  for (const cell of cells) {
    await resolvePrompting(cell, modelNamed(cell.model, cell.baseUrl, cell.api));
    await checkOutput(cell.out, dryRun);
  }
  for (const cell of agentCells) {
    await checkAgent(suite, { ...common, ...cell, maxCost: cell.model ? maxCost : undefined });
  }
  for (const entry of design.judges) {
    const model = modelNamed(entry.model, entry.base_url, entry.api);
    checkReasoning(model, modelOptionsIn(entry), entry.max_tokens ?? DEFAULT_MAX_TOKENS);
  }

  const models = [...design.models, ...design.judges].map(({ model, base_url }) => modelNamed(model, base_url));
  if (dryRun) return;
  for (const model of models) requireApiKey(model);
  const ids = models.map(({ id }) => id);
  if (maxCost !== undefined) requirePrices(ids, await loadPrices(common.store ?? DEFAULT_STORE, common.prices));
}

async function generateCells(plan: ExperimentPlan, totals: Experimented): Promise<void> {
  for (const cell of plan.cells) {
    const generated = await generate(plan.suite, { ...plan.common, ...cell, maxCost: remainingBudget(plan, totals) });
    addCalls(totals, generated);
    totals.systems.push(...generated.systems);
    if (totals.stopped) return;
  }
}

async function runAgentCells(plan: ExperimentPlan, totals: Experimented): Promise<void> {
  for (const cell of plan.agentCells) {
    const maxCost = cell.model ? remainingBudget(plan, totals) : undefined;
    const { system, endings, predictions, cached, cost, pricesAsOf } = await agent(plan.suite, {
      ...plan.common,
      ...cell,
      maxCost,
    });
    const attempts = sum(Object.values(endings));
    addCalls(totals, {
      asked: predictions - cached,
      reused: cached,
      missing: attempts - predictions,
      cost,
      pricesAsOf,
    });
    totals.systems.push(system);
  }
}

async function gradePredictions(plan: ExperimentPlan, totals: Experimented): Promise<void> {
  const { design, suite, predictions, common } = plan;
  await score(suite, predictions, common);
  if (design.compile) await compile(suite, predictions, { ...common, ...design.compile });
  if (isCorpus(suite)) return;
  const { unscored } = await run(suite, predictions, { ...common, allPhases: design.judges.length > 0 });
  totals.unscored += unscored;
}

async function askJudges(plan: ExperimentPlan, totals: Experimented): Promise<void> {
  for (const entry of plan.design.judges) {
    const judged = await judge(plan.suite, plan.predictions, {
      ...plan.common,
      ...modelOptionsIn(entry),
      models: [entry.model],
      prompts: entry.prompts,
      constrain: entry.constrain,
      maxTokens: entry.max_tokens,
      maxCost: remainingBudget(plan, totals),
    });
    addCalls(totals, judged);
    totals.unscored += judged.unscored;
    if (totals.stopped) return;
  }
}

function writeReport({ out, common }: ExperimentPlan, systems: readonly string[]): Promise<Report> {
  const files = { html: join(out, 'report.html'), markdown: join(out, 'report.md') };
  return report({ store: common.store, only: common.only, systems, ...files });
}

function remainingBudget({ maxCost }: ExperimentPlan, totals: CallTotals): number | undefined {
  if (maxCost === undefined) return undefined;
  // After a reply of unknown cost, nothing is known to be left.
  return Math.max(0, maxCost - (totals.cost ?? maxCost));
}

function addCalls(totals: CallTotals, calls: CallTotals): void {
  totals.asked += calls.asked;
  totals.reused += calls.reused;
  totals.missing += calls.missing;
  totals.cost = total([totals.cost, calls.cost]);
  totals.pricesAsOf ??= calls.pricesAsOf;
  if (calls.stopped) totals.stopped = calls.stopped;
}
