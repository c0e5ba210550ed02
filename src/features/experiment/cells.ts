import { join } from 'node:path';
import { folderNameOf } from '../../inputs/cases/write.js';
import { InputError } from '../../lib/errors.js';
import { modelNamed } from '../../platform/providers/model.js';
import type { AgentOptions } from '../agents/index.js';
import { type GenerateOptions, nameOfPrompt } from '../generate/index.js';
import { type Design, modelOptionsIn } from './design.js';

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
  return models.flatMap((entry) =>
    prompts.flatMap((prompt) =>
      budgets.map((maxTokens): Cell => {
        const parts = [
          nameInGrid(entry, models),
          prompts.length > 1 && nameOfPrompt(prompt),
          budgets.length > 1 && maxTokens,
        ];
        const system = parts.filter(Boolean).join(' ');
        return {
          ...shared,
          ...modelOptionsIn(entry),
          model: entry.model,
          completion: entry.completion,
          prompt,
          maxTokens,
          system,
          out: join(folder, `${folderNameOf(system)}.jsonl`),
        };
      }),
    ),
  );
}

/** A model that is listed more than once is told apart by how much it thinks. */
function nameInGrid(entry: Design['models'][number], models: Design['models']): string {
  const { name } = modelNamed(entry.model, entry.base_url);
  const reasoning = entry.reasoning_effort ?? entry.thinking_budget;
  const isRepeated = models.some((other) => other !== entry && other.model === entry.model);
  return isRepeated && reasoning !== undefined ? `${name} ${reasoning}` : name;
}

/** Each agent with each way of putting the task. */
export function expandAgentCells(
  { agents, tasks = { '': {} }, samples, folder: scriptFolder }: Design,
  folder: string,
): (AgentOptions & { system: string })[] {
  return agents.flatMap((agent) =>
    Object.entries(tasks).map(([task, telling]) => {
      const system = `${agent.name} ${task}`.trim();
      return {
        ...modelOptionsIn(agent),
        ...telling,
        command: agent.command,
        preset: agent.preset,
        model: agent.model,
        mounts: agent.mounts,
        allowHosts: agent.allow_hosts,
        timeLimit: agent.time_limit,
        costLimit: agent.cost_limit,
        scriptFolder,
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
