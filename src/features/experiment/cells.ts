import { join } from 'node:path';
import { folderNameOf } from '../../inputs/cases/write.js';
import { InputError } from '../../lib/errors.js';
import { modelNamed } from '../../platform/providers/model.js';
import type { AgentOptions } from '../agents/index.js';
import { type GenerateOptions, nameOfPrompt } from '../generate/index.js';
import type { Design } from './design.js';

type Cell = GenerateOptions & { system: string };

export function expandCells(design: Design, folder: string, pool: string | undefined): Cell[] {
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
  return models.flatMap(({ model, base_url: baseUrl, completion }) =>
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
}

/** Each agent with each way of putting the task. */
export function expandAgentCells(
  { agents, tasks = { '': {} }, samples, folder: scriptFolder }: Design,
  folder: string,
): (AgentOptions & { system: string })[] {
  return agents.flatMap(
    ({ name, base_url: baseUrl, allow_hosts: allowHosts, time_limit: timeLimit, cost_limit: costLimit, ...agent }) =>
      Object.entries(tasks).map(([task, telling]) => {
        const system = `${name} ${task}`.trim();
        return {
          ...agent,
          ...telling,
          scriptFolder,
          baseUrl,
          allowHosts,
          timeLimit,
          costLimit,
          samples,
          system,
          out: join(folder, `${folderNameOf(system)}.jsonl`),
        };
      }),
  );
}

export function requireDistinct(cells: readonly { system: string; out: string }[]): void {
  const twice = cells.find((cell, index) => cells.findIndex(({ out }) => out === cell.out) !== index);
  if (twice) throw new InputError(`two cells of the grid are both named ${twice.system}`);
}
