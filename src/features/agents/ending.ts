import { stepLog } from '../../engine/phases/observation.js';
import type { StepResult } from '../../platform/sandbox/step.js';
import type { AgentEnding, Exchange } from '../../store/agent-runs.js';
import type { Policy } from './proxy/proxy.js';
import { ABANDONED } from './proxy/upstream.js';

export interface Ending {
  ending: AgentEnding;
  detail: string;
}

/** What is known of a run once its sandbox has ended. */
export interface RunFacts {
  result: StepResult;
  log: readonly Exchange[];
  /** It changed nothing. */
  isIdle: boolean;
  isOwnBudgetSpent: boolean;
}

/** The statuses of a request that is too long or malformed, which is the agent's own doing once the model has answered it. */
const BAD_REQUEST = [400, 413, 422];
const OUTPUT_CHARACTERS = 500;

/** The agent's exit status comes last, since some agents exit with 0 whatever the provider says. */
export function classifyEnding({ result, log, isIdle, isOwnBudgetSpent }: RunFacts, policy: Policy): Ending {
  const wasStopped = log.some(({ refused }) => refused === 'budget');
  if (wasStopped && !isOwnBudgetSpent)
    return { ending: 'not-run', detail: 'the cap on the whole command was reached in the middle of it' };
  const failure = findModelFailure(log, policy);
  if (failure?.ending === 'not-run')
    return { ...failure, detail: `${failure.detail}: ${stepLog(result).slice(-OUTPUT_CHARACTERS)}` };
  if (failure) return failure;

  const { status, exceeded } = result;
  if (wasStopped) return { ending: 'budget', detail: 'its budget was spent; the work so far is kept' };
  if (exceeded === 'timeout') return { ending: 'timeout', detail: 'its time ran out; the work so far is kept' };
  if (status !== 0)
    return { ending: 'agent-failed', detail: `${exceeded ?? `exit status ${status}`}; the work so far is kept` };
  return { ending: 'finished', detail: isIdle ? 'it changed nothing' : 'it ended by itself' };
}

/** The ending of a run that shows nothing of the agent, because its model never answered it or stopped answering. */
export function findModelFailure(log: readonly Exchange[], { model }: Policy): Ending | undefined {
  if (!model) return undefined;
  const calls = log.filter((exchange) => exchange.model !== undefined && !exchange.refused);
  const last = calls.findLast(({ status }) => status !== ABANDONED) ?? calls.at(-1);
  if (!last) return { ending: 'not-run', detail: 'no request of the agent reached the model' };
  if (calls.some(isSuccess) && !isProviderFailure(last)) return undefined;
  const said = last.error === undefined ? '' : `: ${last.error}`;
  return { ending: 'provider-failed', detail: `the model's last answer had status ${last.status}${said}` };
}

function isSuccess({ status = 200 }: Exchange): boolean {
  return status < 300;
}

function isProviderFailure(call: Exchange): boolean {
  const isBadRequest = BAD_REQUEST.includes(call.status ?? 200) && !call.isOfAccount;
  return !isSuccess(call) && !isBadRequest;
}
