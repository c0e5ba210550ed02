import { parse, resolve } from 'node:path';
import { classifyFault } from '../../engine/verdict/faults.js';
import { selectCases } from '../../inputs/cases/filter.js';
import type { Case } from '../../inputs/cases/schema.js';
import { loadSuite } from '../../inputs/cases/suite.js';
import { MachineError } from '../../lib/errors.js';
import { countWhere, recordOf } from '../../lib/groups.js';
import { contentKey } from '../../lib/hash.js';
import { remember } from '../../lib/memo.js';
import { workInOrder } from '../../lib/pool.js';
import { requireApiKey } from '../../platform/providers/model.js';
import type { Sandbox } from '../../platform/sandbox/sandbox.js';
import { validateCase } from '../../runtime/executor/case-validation.js';
import { outlineOf } from '../../runtime/executor/cases.js';
import { type AnswerSources, listAnswerFolders, openSandbox } from '../../runtime/executor/open-sandbox.js';
import { resolveResources, startStage } from '../../runtime/executor/options.js';
import { withChosenToolchain } from '../../runtime/executor/toolchain-choice.js';
import { checkOutput, fieldsOf, type PredictionRow, writePredictions } from '../../runtime/models/output.js';
import { dateOfPrices, total } from '../../runtime/models/prices.js';
import {
  type AgentEnding,
  type AgentRun,
  BLAME,
  findSession,
  saveAgentRun,
  saveSession,
} from '../../store/agent-runs.js';
import { putBlob } from '../../store/blobs.js';
import { noteCase } from '../../store/case-records.js';
import { Database, DEFAULT_STORE } from '../../store/database.js';
import { ORIGINS } from '../../store/origins.js';
import { saveSignal } from '../../store/signals.js';
import { type CandidateName, enterOne } from '../../store/staged-predictions.js';
import { resolveTaskSettings, type TaskSettings, writeBrief } from './brief.js';
import { findModelFailure } from './ending.js';
import { type AgentOptions, listDisclosures, resolveRunOptions } from './options.js';
import { fingerprintScripts } from './program-content.js';
import { quarantine } from './quarantine.js';
import { type AgentRunOptions, type AgentWorkspace, runSession, type Session } from './session.js';
import { findBuildProducts } from './submission.js';
import { summariseRun } from './summary.js';

export interface AgentTotals {
  system: string;
  /** How the runs ended. Only those that are the agent's own doing give a prediction. */
  endings: Record<AgentEnding, number>;
  predictions: number;
  /** Runs that the store had. */
  cached: number;
  /** In a dry run, the runs that would start. They have no ending. */
  pending: number;
  /** Dollars spent now. In a dry run, what the limits let the pending runs spend. Null when it is not known. */
  cost: number | null;
  /** The date of the price list, if a price came from there. */
  pricesAsOf?: string;
}

interface AgentContext {
  database: Database;
  sandbox: Sandbox;
  runOptions: AgentRunOptions;
  taskSettings: TaskSettings;
  secret: string[];
  /** Taken once, so that all runs of a command are of one agent. */
  content: string[];
  options: AgentOptions;
}

type FinishedRun = AgentRun & { cached: boolean; row?: PredictionRow };

/**
 * Runs a command-line agent on each case, in the sandbox and with no way to the answer, and writes its predictions.
 *
 * @example
 * await agent('bundled', { preset: 'mini-swe-agent', model: 'openai/gpt-6-luna', out: 'mini.jsonl', costLimit: 0.5 });
 */
export async function agent(suite: string, options: AgentOptions): Promise<AgentTotals> {
  const { jobs, limits } = resolveResources(options);
  const { cases, taskSettings, answerSources, secret, runOptions } = await checkAgent(suite, options);
  const store = options.store ?? DEFAULT_STORE;
  const database = options.dryRun ? Database.openOrEmpty(store) : Database.open(store, 'create');
  try {
    const content = fingerprintScripts(runOptions.program, options, secret);
    const context = {
      database,
      sandbox: await openSandbox(limits, answerSources),
      runOptions,
      taskSettings,
      secret,
      content,
      options,
    };
    const system =
      options.system ??
      ([options.preset, runOptions.policy.model?.name].filter(Boolean).join(' ') || parse(options.out).name);

    const draws = cases.flatMap((spec) =>
      Array.from({ length: options.samples ?? 1 }, (_, sample) => ({ spec, sample })),
    );
    const advance = startStage('agents', draws.length, options);
    const workspaces = new Map<Case, Promise<AgentWorkspace>>();
    const finished: FinishedRun[] = [];
    const work = ({ spec, sample }: (typeof draws)[number]): Promise<FinishedRun | undefined> =>
      runOne(context, spec, { case: spec.id, system, sample }, () =>
        remember(workspaces, spec, () => prepareWorkspace(context, spec)),
      ).finally(advance);
    await workInOrder(draws, jobs, work, (one) => {
      if (!one) return;
      const { row, ...result } = one;
      finished.push(one);
      options.onResult?.(result);
    });
    const rows = finished.flatMap(({ row }) => row ?? []);
    if (!options.dryRun) await writePredictions(options.out, rows);
    const pending = draws.length - finished.length;
    const { model, prices } = runOptions.policy;
    return {
      system,
      endings: recordOf(Object.keys(BLAME) as AgentEnding[], (ending) =>
        countWhere(finished, (one) => one.ending === ending),
      ),
      predictions: rows.length,
      cached: countWhere(finished, ({ cached }) => cached),
      pending,
      cost: options.dryRun ? spendingLimit(pending, runOptions) : costOfRuns(finished),
      pricesAsOf: dateOfPrices([model && prices.find(model.id)]),
    };
  } finally {
    database.close();
  }
}

function costOfRuns(runs: readonly FinishedRun[]): number | null {
  return total(runs.flatMap(({ cached, spent }) => (cached || !spent ? [] : [spent.billed])));
}

/** An agent's requests are not known in advance, so only the limits bound their cost. */
function spendingLimit(runs: number, { policy, costLimit, budget }: AgentRunOptions): number | null {
  if (runs === 0 || !policy.model) return 0;
  const limit = Math.min(runs * costLimit, budget.left);
  return Number.isFinite(limit) ? limit : null;
}

/** Throws for any mistake in the options, and runs nothing. A dry run needs no key. */
export async function checkAgent(
  suite: string,
  options: AgentOptions,
): Promise<
  Pick<AgentContext, 'taskSettings' | 'secret' | 'runOptions'> & { cases: Case[]; answerSources: AnswerSources }
> {
  const everyCase = await loadSuite(suite);
  const cases = withChosenToolchain(selectCases(everyCase, options.only), options);
  const taskSettings = resolveTaskSettings(options);
  await checkOutput(options.out, options.dryRun);
  const store = resolve(options.store ?? DEFAULT_STORE);
  const answerSources = { store: { folder: store }, cases: everyCase };
  const secret = listAnswerFolders(answerSources);
  const runOptions = await resolveRunOptions(options, store, secret);
  if (runOptions.policy.model && !options.dryRun) requireApiKey(runOptions.policy.model);
  return { cases, taskSettings, answerSources, secret, runOptions };
}

async function prepareWorkspace(
  { database, sandbox, runOptions: { program }, taskSettings, secret }: AgentContext,
  spec: Case,
): Promise<AgentWorkspace> {
  const validated = await validateCase(spec, sandbox, database, 'reuse');
  if (validated.fault) throw new MachineError(validated.fault.reason, validated.fault.detail);
  const brief = await writeBrief(validated, taskSettings);
  const { shown, covers = [], ...tools } = validated.prepared.toolchain;
  const toolchain = { ...tools, shown: [...shown, ...program.mounts], covers: [...covers, ...brief.covers] };
  const { leaks, ...quarantined } = await quarantine(validated.prepared, toolchain, program, brief, secret);
  if (leaks.length > 0) throw new MachineError('leak', leaks.slice(0, 3).join('; '));
  return { validated, ...quarantined, toolchain, brief, products: await findBuildProducts(validated) };
}

/** Undefined for a run that a dry run leaves out. */
async function runOne(
  context: AgentContext,
  spec: Case,
  name: CandidateName,
  getWorkspace: () => Promise<AgentWorkspace>,
): Promise<FinishedRun | undefined> {
  const { database, runOptions, taskSettings, options } = context;
  let cached = false;
  let poc = taskSettings.poc;
  const obtain = async (): Promise<Session | undefined> => {
    if (options.signal?.aborted) return notRun('not-run', 'interrupted');
    const workspace = await getWorkspace();
    const key = sessionKey(context, workspace, spec, name);
    const stored = findReusableSession(context, key);
    cached = stored !== undefined;
    poc = workspace.brief.poc;
    if (stored || options.dryRun) return stored;
    if (runOptions.budget.left <= 0) return notRun('not-run', 'the cap on the whole command was reached');
    const session = await runSession(workspace, runOptions);
    if (BLAME[session.ending] === 'agent') saveSession(database, key, session);
    return session;
  };
  const session = await obtain().catch((error) => {
    const { reason, detail } = classifyFault(error);
    return notRun(reason === 'leak' ? 'leak' : 'not-run', detail);
  });
  if (!session) return undefined;

  const run: AgentRun = { ...name, poc, ...summariseRun(session, runOptions.policy) };
  if (options.dryRun) return { ...run, cached };
  if (session.transcript) run.transcript = putBlob(database, session.transcript);
  const { submission } = session;
  database.atomically(() => {
    noteCase(database, outlineOf(spec));
    saveAgentRun(database, run);
    const origin = { disclosures: listDisclosures(runOptions, taskSettings, run, options.preset), spent: run.spent };
    if (BLAME[run.ending] === 'agent') saveSignal(database, ORIGINS, enterOne(database, name, submission), '', origin);
  });
  const row = {
    ...name,
    ...fieldsOf(submission),
    ending: run.ending,
    with: taskSettings.with,
    poc,
    seconds: run.seconds,
  };
  return { ...run, cached, ...(BLAME[run.ending] === 'agent' && { row }) };
}

/** An older store may hold a run that was blamed on the agent though its model had failed. */
function findReusableSession({ database, runOptions }: AgentContext, key: string): Session | undefined {
  const stored = findSession<Session>(database, key);
  return stored && !findModelFailure(stored.log, runOptions.policy) ? stored : undefined;
}

function sessionKey(context: AgentContext, workspace: AgentWorkspace, spec: Case, name: CandidateName): string {
  const { policy, program, timeoutSeconds, costLimit } = context.runOptions;
  const { model, reasoning, otherModels, allowsSearch, hosts } = policy;
  // The API is the agent's own choice, or shows in its command.
  const access = { model: model && { ...model, api: undefined }, ...reasoning, otherModels, allowsSearch, hosts };
  const settings = [access, program, context.content, timeoutSeconds, costLimit, ...workspace.brief.covers];
  const caseKey = workspace.validated.prepared.key;
  return contentKey([caseKey, settings, context.taskSettings, spec.description, spec.cwe, name.case, name.sample]);
}

function notRun(ending: AgentEnding, detail: string): Session {
  return { ending, detail, submission: { kind: 'patch', text: '' }, seconds: 0, log: [], transcript: '' };
}
