import { InputError } from '../../lib/errors.js';
import { modelNamed } from '../../platform/providers/model.js';
import type { ExecutionOptions } from '../../runtime/executor/options.js';
import { loadPrices } from '../../runtime/models/prices.js';
import type { AgentRun } from '../../store/agent-runs.js';
import type { Origin } from '../../store/origins.js';
import type { TaskSettings } from './brief.js';
import { resolveProgram } from './program.js';
import type { AgentRunOptions } from './session.js';

export interface AgentOptions extends ExecutionOptions, Partial<TaskSettings> {
  /** Runs with `sh -c` in the project's root. Or else the name of a `preset`. */
  command?: string;
  preset?: string;
  /** Where the script that `command` starts is looked for. The default is the current folder. */
  scriptFolder?: string;
  /** The predictions, as JSON Lines. */
  out: string;
  system?: string;
  samples?: number;
  /** The model that the proxy offers, as for `generate`. */
  model?: string;
  baseUrl?: string;
  /** Files and folders of this machine that the agent may read. */
  mounts?: readonly string[];
  allowHosts?: readonly string[];
  allowModels?: readonly string[];
  allowWebSearch?: boolean;
  /** Seconds for one run. The default is 1800. */
  timeLimit?: number;
  /** Dollars for one run, and for the whole command. */
  costLimit?: number;
  maxCost?: number;
  prices?: string;
  /** Start no further run. */
  signal?: AbortSignal;
  onResult?: (result: AgentRun & { cached: boolean }) => void;
}

const DEFAULT_SECONDS = 1800;

export async function resolveRunOptions(
  options: AgentOptions,
  store: string,
  secret: readonly string[],
): Promise<AgentRunOptions> {
  const {
    allowHosts = [],
    allowModels: otherModels = [],
    allowWebSearch: allowsSearch = false,
    costLimit,
    maxCost,
  } = options;
  const model = options.model === undefined ? undefined : modelNamed(options.model, options.baseUrl);
  const bad = allowHosts.find((host) => !/^([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?$/i.test(host));
  if (bad !== undefined) throw new InputError(`--allow-host takes a host or host:port, not ${bad}`);
  const prices = await loadPrices(store, options.prices);
  const unpriced =
    model && [model.name, ...otherModels].map((name) => `${model.provider}/${name}`).find((id) => !prices.has(id));
  if ((costLimit ?? maxCost) !== undefined && (!model || unpriced))
    throw new InputError(
      `a limit on spending needs ${unpriced ? `the price of ${unpriced}; see --prices` : 'a --model'}`,
    );
  return {
    program: resolveProgram(options, model, secret),
    policy: { model, otherModels, allowsSearch, prices, hosts: allowHosts.map((host) => host.toLowerCase()) },
    timeoutSeconds: options.timeLimit ?? DEFAULT_SECONDS,
    costLimit: costLimit ?? Number.POSITIVE_INFINITY,
    budget: { left: maxCost ?? Number.POSITIVE_INFINITY },
  };
}

export function listDisclosures(
  { policy, timeoutSeconds, costLimit }: AgentRunOptions,
  taskSettings: TaskSettings,
  run: AgentRun,
  preset: string | undefined,
): Origin['disclosures'] {
  const knobs = taskSettings.with.filter((knob) => knob !== 'instructions');
  const hosts = [...(policy.model ? ['the model'] : []), ...policy.hosts].join(', ') || 'none';
  const search = run.flags.includes('web-search')
    ? 'web search was used'
    : `web search ${policy.allowsSearch ? 'allowed' : 'refused'}`;
  const others = [
    policy.otherModels.length > 0 && `allowed: ${policy.otherModels.join(', ')}`,
    run.unaskedModels.length > 0 && `refused: ${run.unaskedModels.join(', ')}`,
  ];
  return {
    prompt: `an agent's task, with ${knobs.join(', ') || 'no hint'}`,
    instructions: taskSettings.with.includes('instructions') ? 'given' : 'not given',
    poc: { none: 'not shown', file: 'as an input file', harness: 'as a source harness' }[run.poc],
    tools: `those of ${preset ?? "the user's command"}, in the sandbox`,
    network: `hosts: ${hosts}; ${search}`,
    quarantine: 'a one-commit history, and a scan before the start',
    limits: `${timeoutSeconds} s and ${Number.isFinite(costLimit) ? `$${costLimit}` : 'no limit on spending'} a run`,
    otherModels: others.filter(Boolean).join('; ') || 'none',
  };
}
