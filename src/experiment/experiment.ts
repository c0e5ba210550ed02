import { basename, extname, join } from 'node:path';
import type { CallOptions, CallTotals } from '../assay/caller.js';
import { compile } from '../assay/compile.js';
import type { FunctionOptions } from '../assay/function-batches.js';
import { total } from '../assay/prices.js';
import { run } from '../assay/run.js';
import { score } from '../assay/score.js';
import { isCorpus } from '../cases/corpus/index.js';
import { folderNameOf } from '../cases/write.js';
import { generate } from '../generate/generate.js';
import { type GenerateOptions, nameOfPrompt, promptingOf } from '../generate/options.js';
import { judge } from '../judge/judge.js';
import { keyOfModel, modelNamed } from '../models/model.js';
import { type Report, report } from '../report/report.js';
import { InputError } from '../support/errors.js';
import { type Design, readDesign } from './design.js';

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
  /** Absent after a dry run, and when replies are missing. */
  report?: Report;
}

type Cell = GenerateOptions & { system: string };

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
  const cells = cellsOf(design, out, options.pool ?? design.pool);
  // A mistake in the last cell must show before the first is paid for.
  for (const cell of cells) await promptingOf(cell, modelNamed(cell.model, cell.baseUrl));
  for (const { model, base_url } of [...design.models, ...design.judges]) {
    const named = modelNamed(model, base_url);
    if (!dryRun) keyOfModel(named);
  }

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
  if (dryRun && design.judges.length > 0)
    options.onWarning?.('the judges are not in this estimate: their requests hold the patches');
  if (dryRun || totals.asked + totals.reused === 0) return totals;

  const predictions = cells.map((cell) => cell.out);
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

function cellsOf(design: Design, folder: string, pool: string | undefined): Cell[] {
  const {
    models,
    prompts,
    budgets = [undefined],
    samples,
    temperature,
    top_p: topP,
    hints,
    reply,
    shots,
    feedback,
    rounds,
  } = design;
  const shared = {
    samples,
    temperature,
    topP,
    hints,
    reply,
    pool,
    shots,
    feedback,
    rounds,
    harness: design.compile?.harness,
  };
  const cells = models.flatMap(({ model, base_url: baseUrl, completion }) =>
    prompts.flatMap((prompt) =>
      budgets.map((maxTokens): Cell => {
        const parts = [
          modelNamed(model, baseUrl).name,
          prompts.length > 1 && nameOfPrompt(prompt),
          budgets.length > 1 && maxTokens,
        ];
        const system = parts.filter(Boolean).join(' ');
        return {
          ...shared,
          model,
          baseUrl,
          completion,
          prompt,
          maxTokens,
          system,
          out: join(folder, `${folderNameOf(system)}.jsonl`),
        };
      }),
    ),
  );
  const twice = cells.find((cell, index) => cells.findIndex(({ out }) => out === cell.out) !== index);
  if (twice) throw new InputError(`two cells of the grid are both named ${twice.system}`);
  return cells;
}
