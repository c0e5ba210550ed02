import { parse, resolve } from 'node:path';
import { faultOf } from '../../engine/verdict/faults.js';
import { selectCases } from '../../inputs/cases/filter.js';
import type { Case } from '../../inputs/cases/schema.js';
import { loadSuite } from '../../inputs/cases/suite.js';
import { MachineError } from '../../lib/errors.js';
import { countWhere, recordOf } from '../../lib/groups.js';
import { keyOf } from '../../lib/hash.js';
import { remember } from '../../lib/memo.js';
import { workInOrder } from '../../lib/pool.js';
import { cacheRoot } from '../../platform/host/cache.js';
import { apiKeyOf } from '../../platform/providers/model.js';
import { Sandbox } from '../../platform/sandbox/sandbox.js';
import { establish } from '../../runtime/executor/case-validation.js';
import { outlineOf } from '../../runtime/executor/cases.js';
import { resolveResources, startStage } from '../../runtime/executor/options.js';
import { checkOutput, fieldsOf, type PredictionRow, writePredictions } from '../../runtime/models/output.js';
import { costOf, total } from '../../runtime/models/prices.js';
import { type AgentRun, BLAME, type Ending, findSession, saveAgentRun, saveSession } from '../../store/agent-runs.js';
import { putBlob } from '../../store/blobs.js';
import { noteCase } from '../../store/case-records.js';
import { Database, DEFAULT_STORE } from '../../store/database.js';
import { ORIGINS } from '../../store/origins.js';
import { saveSignal } from '../../store/signals.js';
import { type CandidateName, enterOne } from '../../store/staged-predictions.js';
import { briefFor, type Telling, tellingOf } from './brief.js';
import { productsOf } from './harvest.js';
import { type AgentOptions, disclosuresOf, termsOf } from './options.js';
import { contentOfScripts } from './program.js';
import { quarantine } from './quarantine.js';
import { runSession, type Session, type Stage, type Terms } from './session.js';
import { summaryOf } from './summary.js';

export interface AgentTotals {
  system: string;
  /** How the runs ended. Only those that are the agent's own doing give a prediction. */
  endings: Record<Ending, number>;
  predictions: number;
  /** Runs that the store had. */
  cached: number;
  /** Dollars spent now. Null when it is not known. */
  cost: number | null;
}

interface Context {
  database: Database;
  sandbox: Sandbox;
  terms: Terms;
  telling: Telling;
  secret: string[];
  /** Taken once, so that all runs of a command are of one agent. */
  content: string[];
  options: AgentOptions;
}

type Finished = AgentRun & { cached: boolean; row?: PredictionRow };

/**
 * Runs a command-line agent on each case, in the sandbox and with no way to the answer, and writes its predictions.
 *
 * @example
 * await agent('bundled', { preset: 'mini-swe-agent', model: 'openai/gpt-5-mini', out: 'mini.jsonl', costLimit: 0.5 });
 */
export async function agent(suite: string, options: AgentOptions): Promise<AgentTotals> {
  const { jobs, limits } = resolveResources(options);
  const { cases, telling, secret, terms } = await checkAgent(suite, options);
  const database = Database.open(options.store ?? DEFAULT_STORE, 'create');
  try {
    const content = contentOfScripts(terms.program, options, secret);
    const context = { database, sandbox: await Sandbox.open(limits, secret), terms, telling, secret, content, options };
    const system =
      options.system ??
      ([options.preset, terms.policy.model?.name].filter(Boolean).join(' ') || parse(options.out).name);

    const draws = cases.flatMap((spec) =>
      Array.from({ length: options.samples ?? 1 }, (_, sample) => ({ spec, sample })),
    );
    const advance = startStage('agents', draws.length, options);
    const stages = new Map<Case, Promise<Stage>>();
    const finished: Finished[] = [];
    const work = ({ spec, sample }: (typeof draws)[number]): Promise<Finished> =>
      runOne(context, spec, { case: spec.id, system, sample }, () =>
        remember(stages, spec, () => prepare(context, spec)),
      ).finally(advance);
    await workInOrder(draws, jobs, work, (one) => {
      const { row, ...result } = one;
      finished.push(one);
      options.onResult?.(result);
    });
    const rows = finished.flatMap(({ row }) => row ?? []);
    await writePredictions(options.out, rows);
    return {
      system,
      endings: recordOf(Object.keys(BLAME) as Ending[], (ending) =>
        countWhere(finished, (one) => one.ending === ending),
      ),
      predictions: rows.length,
      cached: countWhere(finished, ({ cached }) => cached),
      cost: total(finished.flatMap(({ cached, spent }) => (cached || !spent ? [] : [costOf(spent, spent.price)]))),
    };
  } finally {
    database.close();
  }
}

/** Throws for any mistake in the options, and runs nothing. A dry run needs no key. */
export async function checkAgent(
  suite: string,
  options: AgentOptions,
  isDryRun = false,
): Promise<Pick<Context, 'telling' | 'secret' | 'terms'> & { cases: Case[] }> {
  const everyCase = await loadSuite(suite);
  const [cases, telling] = [selectCases(everyCase, options.only), tellingOf(options)];
  await checkOutput(options.out, isDryRun);
  const store = resolve(options.store ?? DEFAULT_STORE);
  const secret = [store, cacheRoot(), ...everyCase.map(({ folder }) => folder)];
  const terms = await termsOf(options, store, secret);
  if (terms.policy.model && !isDryRun) apiKeyOf(terms.policy.model);
  return { cases, telling, secret, terms };
}

async function prepare(
  { database, sandbox, terms: { program }, telling, secret }: Context,
  spec: Case,
): Promise<Stage> {
  const controlled = await establish(spec, sandbox, database, 'reuse');
  if (controlled.fault) throw new MachineError(controlled.fault.reason, controlled.fault.detail);
  const { shown, env, ...tools } = controlled.subject.toolchain;
  const toolchain = {
    ...tools,
    shown: [...shown, ...program.mounts],
    env: { ...env, PATH: [env.PATH, ...program.bins].join(':') },
  };
  const brief = await briefFor(controlled, telling);
  const { leaks, ...quarantined } = await quarantine(controlled.subject, toolchain, program, brief, secret);
  if (leaks.length > 0) throw new MachineError('leak', leaks.slice(0, 3).join('; '));
  return { controlled, ...quarantined, toolchain, brief, products: await productsOf(controlled) };
}

async function runOne(
  context: Context,
  spec: Case,
  name: CandidateName,
  staged: () => Promise<Stage>,
): Promise<Finished> {
  const { database, terms, telling, content, options } = context;
  const unrun = (ending: Ending, detail: string): Session => ({
    ending,
    detail,
    submission: { kind: 'patch', text: '' },
    seconds: 0,
    log: [],
    transcript: '',
  });
  let [cached, poc] = [false, telling.poc];
  const obtain = async (): Promise<Session> => {
    if (options.signal?.aborted) return unrun('not-run', 'interrupted');
    const stage = await staged();
    const { policy, program, timeoutSeconds, costLimit } = terms;
    const settings = [{ ...policy, prices: undefined }, program, content, timeoutSeconds, costLimit];
    const key = keyOf([
      stage.controlled.subject.key,
      settings,
      telling,
      spec.description,
      spec.cwe,
      name.case,
      name.sample,
    ]);
    const stored = findSession<Session>(database, key);
    [cached, poc] = [stored !== undefined, stage.brief.poc];
    if (stored) return stored;
    if (terms.purse.left <= 0) return unrun('not-run', 'the cap on the whole command was reached');
    const session = await runSession(stage, terms);
    if (BLAME[session.ending] === 'agent') saveSession(database, key, session);
    return session;
  };
  const session = await obtain().catch((error) => {
    const { reason, detail } = faultOf(error);
    return unrun(reason === 'leak' ? 'leak' : 'not-run', detail);
  });

  const run: AgentRun = {
    ...name,
    poc,
    ...summaryOf(session, terms.policy),
    ...(session.transcript && { transcript: putBlob(database, session.transcript) }),
  };
  const { submission } = session;
  database.atomically(() => {
    noteCase(database, outlineOf(spec));
    saveAgentRun(database, run);
    const origin = { disclosures: disclosuresOf(terms, telling, run, options.preset), spent: run.spent };
    if (BLAME[run.ending] === 'agent') saveSignal(database, ORIGINS, enterOne(database, name, submission), '', origin);
  });
  const row = { ...name, ...fieldsOf(submission), ending: run.ending, with: telling.with, poc, seconds: run.seconds };
  return { ...run, cached, ...(BLAME[run.ending] === 'agent' && { row }) };
}
