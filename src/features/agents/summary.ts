import { distinct } from '../../lib/groups.js';
import { spentOn } from '../../runtime/models/prices.js';
import type { AgentRun, Exchange } from '../../store/agent-runs.js';
import type { Spent } from '../../store/origins.js';
import type { Policy } from './proxy/proxy.js';
import type { Session } from './session.js';

const MOST_NAMED = 20;

/** What a reader of the totals needs of one run. */
export function summariseRun(
  { ending, detail, seconds, log }: Session,
  policy: Policy,
): Omit<AgentRun, 'case' | 'system' | 'sample' | 'poc'> {
  const refusedFor = (why: Exchange['refused']): Exchange[] => log.filter(({ refused }) => refused === why);
  const flags = {
    'refused-host': refusedFor('host').length > 0,
    'unasked-model': refusedFor('model').length > 0,
    'refused-web-search': refusedFor('search').length > 0,
    'web-search': log.some(({ didSearch }) => didSearch),
  };
  const hostOf = ({ target }: Exchange): string => (/^https?:\/\//.test(target) ? new URL(target).host : target);
  return {
    ending,
    detail,
    seconds: Math.round(seconds * 10) / 10,
    requests: log.length,
    flags: Object.entries(flags).flatMap(([flag, holds]) => (holds ? [flag] : [])),
    refusedHosts: distinct(refusedFor('host').map(hostOf)).slice(0, MOST_NAMED),
    unaskedModels: distinct(refusedFor('model').map(({ model }) => String(model))).slice(0, MOST_NAMED),
    spent: spentIn(log, seconds, policy),
  };
}

function spentIn(log: readonly Exchange[], seconds: number, { model, prices }: Policy): Spent | undefined {
  if (!model) return undefined;
  const replies = log.flatMap(({ usage, model: name }) =>
    usage ? [{ ...usage, model: `${model.provider}/${name}` }] : [],
  );
  const models = distinct([model.id, ...replies.map((reply) => reply.model)]);
  return spentOn(models.join(' + '), replies, seconds, prices);
}
