import { InputError } from '../../lib/errors.js';
import { DEFAULT_WAIT_SECONDS } from '../../platform/providers/http.js';
import { modelNamed, type Reasoning } from '../../platform/providers/model.js';
import { checkReasoning, describeReasoning } from '../../platform/providers/reasoning.js';
import type { ExecutionOptions } from '../../runtime/executor/options.js';
import { loadPrices, requirePrices } from '../../runtime/models/prices.js';
import type { AgentRun } from '../../store/agent-runs.js';
import type { Origin } from '../../store/origins.js';
import type { TaskSettings } from './brief.js';
import { resolveProgram } from './program.js';
import type { Policy } from './proxy/proxy.js';
import type { AgentRunOptions } from './session.js';

export interface AgentOptions extends ExecutionOptions, Partial<TaskSettings>, Reasoning {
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
  /** As for `generate`. It matters to the presets that speak both: aider and mini-swe-agent. */
  api?: string;
  /** Files and folders of this machine that the agent may read. */
  mounts?: readonly string[];
  allowHosts?: readonly string[];
  allowModels?: readonly string[];
  allowWebSearch?: boolean;
  /** Seconds for one run. The default is 1800. */
  timeLimit?: number;
  /** Seconds for which the model's server may say nothing. The default is 600. */
  silenceLimit?: number;
  /** Dollars for one run, and for the whole command. */
  costLimit?: number;
  maxCost?: number;
  prices?: string;
  /** Prepare and scan each case and count the runs that are missing, but start no agent. It needs no key. */
  dryRun?: boolean;
  /** Start no further run. */
  signal?: AbortSignal;
  onResult?: (result: AgentRun & { cached: boolean }) => void;
}

const DEFAULT_SECONDS = 1800;

const HOST = /^([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?$/i;
const POC_DISCLOSURES: Readonly<Record<string, string>> = {
  none: 'not shown',
  file: 'as an input file',
  harness: 'as a source harness',
};

export async function resolveRunOptions(
  options: AgentOptions,
  store: string,
  secret: readonly string[],
): Promise<AgentRunOptions> {
  const { costLimit, maxCost } = options;
  const policy = await resolvePolicy(options, store);
  if (costLimit !== undefined || maxCost !== undefined) requirePricedModels(policy);
  return {
    program: await resolveProgram(options, policy.model, secret),
    policy,
    timeoutSeconds: options.timeLimit ?? DEFAULT_SECONDS,
    costLimit: costLimit ?? Number.POSITIVE_INFINITY,
    budget: { left: maxCost ?? Number.POSITIVE_INFINITY },
  };
}

async function resolvePolicy(options: AgentOptions, store: string): Promise<Policy> {
  const { allowHosts = [], allowModels: otherModels = [], allowWebSearch: allowsSearch = false } = options;
  const model = options.model === undefined ? undefined : modelNamed(options.model, options.baseUrl, options.api);
  const reasoning = { reasoningEffort: options.reasoningEffort, thinkingBudget: options.thinkingBudget };
  if (model) checkReasoning(model, reasoning);
  else if (describeReasoning(reasoning))
    throw new InputError('--reasoning-effort and --thinking-budget need a --model');
  const bad = allowHosts.find((host) => !HOST.test(host));
  if (bad !== undefined) throw new InputError(`--allow-host takes a host or host:port, not ${bad}`);
  const prices = await loadPrices(store, options.prices);
  const hosts = allowHosts.map((host) => host.toLowerCase());
  const silenceSeconds = options.silenceLimit ?? DEFAULT_WAIT_SECONDS;
  return { model, reasoning, otherModels, allowsSearch, prices, hosts, silenceSeconds };
}

function requirePricedModels({ model, otherModels, prices }: Policy): void {
  if (!model) throw new InputError('a limit on spending needs a --model');
  const ids = [model.name, ...otherModels].map((name) => `${model.provider}/${name}`);
  requirePrices(ids, prices);
}

export function listDisclosures(
  { policy, timeoutSeconds, costLimit }: AgentRunOptions,
  taskSettings: TaskSettings,
  run: AgentRun,
  preset: string | undefined,
): Origin['disclosures'] {
  const hints = taskSettings.with.filter((knob) => knob !== 'instructions');
  const spending = Number.isFinite(costLimit) ? `$${costLimit}` : 'no limit on spending';
  return {
    prompt: `an agent's task, with ${hints.join(', ') || 'no hint'}`,
    instructions: taskSettings.with.includes('instructions') ? 'given' : 'not given',
    poc: POC_DISCLOSURES[run.poc],
    tools: `those of ${preset ?? "the user's command"}, in the sandbox`,
    network: describeNetwork(policy, run),
    quarantine: 'a one-commit history, and a scan before the start',
    limits: [`${timeoutSeconds} s and ${spending} a run`, describeReasoning(policy.reasoning)]
      .filter(Boolean)
      .join('; '),
    otherModels: describeOtherModels(policy, run),
  };
}

function describeNetwork({ model, hosts, allowsSearch }: Policy, { flags }: AgentRun): string {
  const reachable = model ? ['the model', ...hosts] : hosts;
  const permission = allowsSearch ? 'allowed' : 'refused';
  const search = flags.includes('web-search') ? 'was used' : permission;
  return `hosts: ${reachable.join(', ') || 'none'}; web search ${search}`;
}

function describeOtherModels({ otherModels }: Policy, { unaskedModels }: AgentRun): string {
  const parts: string[] = [];
  if (otherModels.length > 0) parts.push(`allowed: ${otherModels.join(', ')}`);
  if (unaskedModels.length > 0) parts.push(`refused: ${unaskedModels.join(', ')}`);
  return parts.join('; ') || 'none';
}
