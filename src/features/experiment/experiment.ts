import { basename, extname, join } from 'node:path';
import { isCorpus } from '../../inputs/corpora/index.js';
import { sum } from '../../lib/stats/summaries.js';
import { modelNamed, requireApiKey } from '../../platform/providers/model.js';
import type { CallOptions, CallTotals } from '../../runtime/models/model-client.js';
import { checkOutput } from '../../runtime/models/output.js';
import { loadPrices, requirePrices, total } from '../../runtime/models/prices.js';
import { DEFAULT_STORE } from '../../store/database.js';
import { agent, checkAgent } from '../agents/index.js';
import { generate, resolvePrompting } from '../generate/index.js';
import { judge } from '../judge/index.js';
import { type Report, report } from '../report/index.js';
import { run } from '../run/index.js';
import type { FunctionOptions } from '../signals/index.js';
import { compile, score } from '../signals/index.js';
import { expandAgentCells, expandCells, requireDistinct } from './cells.js';
import { readDesign } from './design.js';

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
  const design = await readDesign(file);
  const { suite = design.suite, out = basename(file, extname(file)), maxCost = design.max_cost, dryRun } = options;
  const common = { ...options, only: { ids: design.cases, languages: design.languages } };
  const cells = expandCells(design, out, options.pool ?? design.pool);
  const agentCells = expandAgentCells(design, out);
  requireDistinct([...cells, ...agentCells]);
  // A mistake in the last cell must show before the first is paid for.
  for (const cell of cells) {
    await resolvePrompting(cell, modelNamed(cell.model, cell.baseUrl));
    await checkOutput(cell.out, dryRun);
  }
  const cap = dryRun ? undefined : maxCost;
  for (const cell of agentCells)
    await checkAgent(suite, { ...common, ...cell, maxCost: cell.model ? cap : undefined }, dryRun);
  const models = [...design.models, ...design.judges].map(({ model, base_url }) => modelNamed(model, base_url));
  if (!dryRun) for (const model of models) requireApiKey(model);
  if (cap !== undefined) requirePrices(models, await loadPrices(options.store ?? DEFAULT_STORE, options.prices));

  const totals: Experimented = { asked: 0, reused: 0, missing: 0, cost: 0, systems: [], unscored: 0 };
  // After a reply of unknown cost, nothing is known to be left.
  const left = (): { maxCost?: number } =>
    maxCost === undefined || dryRun
      ? { maxCost: undefined }
      : { maxCost: Math.max(0, maxCost - (totals.cost ?? maxCost)) };
  const add = ({ asked, reused, missing, cost, stopped }: CallTotals): void => {
    Object.assign(totals, {
      asked: totals.asked + asked,
      reused: totals.reused + reused,
      missing: totals.missing + missing,
    });
    Object.assign(totals, { cost: total([totals.cost, cost]) }, stopped && { stopped });
  };
  for (const cell of cells) {
    const generated = await generate(suite, { ...common, ...cell, ...left() });
    add(generated);
    totals.systems.push(...generated.systems);
    if (totals.stopped) return totals;
  }
  for (const cell of dryRun ? [] : agentCells) {
    const { system, endings, predictions, cached, cost } = await agent(suite, {
      ...common,
      ...cell,
      ...(cell.model ? left() : { maxCost: undefined }),
    });
    add({ asked: predictions - cached, reused: cached, missing: sum(Object.values(endings)) - predictions, cost });
    totals.systems.push(system);
  }
  if (dryRun && design.judges.length + agentCells.length > 0)
    options.onWarning?.('judges and agents are not in this estimate: their requests are not known in advance');
  if (dryRun || totals.asked + totals.reused === 0) return totals;

  const predictions = [...cells, ...agentCells].map((cell) => cell.out);
  await score(suite, predictions, common);
  if (design.compile) await compile(suite, predictions, { ...common, ...design.compile });
  if (!isCorpus(suite))
    totals.unscored += (await run(suite, predictions, { ...common, allPhases: design.judges.length > 0 })).unscored;
  for (const { model, base_url: baseUrl, max_tokens: maxTokens, ...settings } of design.judges) {
    const judged = await judge(suite, predictions, {
      ...common,
      ...settings,
      models: [model],
      baseUrl,
      maxTokens,
      ...left(),
    });
    add(judged);
    totals.unscored += judged.unscored;
    if (totals.stopped) return totals;
  }
  const files = { html: join(out, 'report.html'), markdown: join(out, 'report.md') };
  return {
    ...totals,
    report: await report({ store: options.store, only: common.only, systems: totals.systems, ...files }),
  };
}
