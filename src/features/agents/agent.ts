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
import { costOf, total } from '../../runtime/models/prices.js';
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
  /** Dollars spent now. Null when it is not known. */
  cost: number | null;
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
 * await agent('bundled', { preset: 'mini-swe-agent', model: 'openai/gpt-5-mini', out: 'mini.jsonl', costLimit: 0.5 });
 */
export async function agent(suite: string, options: AgentOptions): Promise<AgentTotals> {
  const { jobs, limits } = resolveResources(options);
  const { cases, taskSettings, answerSources, secret, runOptions } = await checkAgent(suite, options);
  const database = Database.open(options.store ?? DEFAULT_STORE, 'create');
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
    const work = ({ spec, sample }: (typeof draws)[number]): Promise<FinishedRun> =>
      runOne(context, spec, { case: spec.id, system, sample }, () =>
        remember(workspaces, spec, () => prepareWorkspace(context, spec)),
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
      endings: recordOf(Object.keys(BLAME) as AgentEnding[], (ending) =>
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
): Promise<
  Pick<AgentContext, 'taskSettings' | 'secret' | 'runOptions'> & { cases: Case[]; answerSources: AnswerSources }
> {
  const everyCase = await loadSuite(suite);
  const cases = withChosenToolchain(selectCases(everyCase, options.only), options);
  const taskSettings = resolveTaskSettings(options);
  await checkOutput(options.out, isDryRun);
  const store = resolve(options.store ?? DEFAULT_STORE);
  const answerSources = { store: { folder: store }, cases: everyCase };
  const secret = listAnswerFolders(answerSources);
  const runOptions = await resolveRunOptions(options, store, secret);
  if (runOptions.policy.model && !isDryRun) requireApiKey(runOptions.policy.model);
  return { cases, taskSettings, answerSources, secret, runOptions };
}

async function prepareWorkspace(
  { database, sandbox, runOptions: { program }, taskSettings, secret }: AgentContext,
  spec: Case,
): Promise<AgentWorkspace> {
  const validated = await validateCase(spec, sandbox, database, 'reuse');
  if (validated.fault) throw new MachineError(validated.fault.reason, validated.fault.detail);
  const { shown, env, ...tools } = validated.prepared.toolchain;
  const toolchain = {
    ...tools,
    shown: [...shown, ...program.mounts],
    env: { ...env, PATH: [env.PATH, ...program.bins].join(':') },
  };
  const brief = await writeBrief(validated, taskSettings);
  const { leaks, ...quarantined } = await quarantine(validated.prepared, toolchain, program, brief, secret);
  if (leaks.length > 0) throw new MachineError('leak', leaks.slice(0, 3).join('; '));
  return { validated, ...quarantined, toolchain, brief, products: await findBuildProducts(validated) };
}

async function runOne(
  context: AgentContext,
  spec: Case,
  name: CandidateName,
  getWorkspace: () => Promise<AgentWorkspace>,
): Promise<FinishedRun> {
  const { database, runOptions, taskSettings, options } = context;
  let cached = false;
  let poc = taskSettings.poc;
  const obtain = async (): Promise<Session> => {
    if (options.signal?.aborted) return notRun('not-run', 'interrupted');
    const workspace = await getWorkspace();
    const key = sessionKey(context, workspace, spec, name);
    const stored = findSession<Session>(database, key);
    cached = stored !== undefined;
    poc = workspace.brief.poc;
    if (stored) return stored;
    if (runOptions.budget.left <= 0) return notRun('not-run', 'the cap on the whole command was reached');
    const session = await runSession(workspace, runOptions);
    if (BLAME[session.ending] === 'agent') saveSession(database, key, session);
    return session;
  };
  const session = await obtain().catch((error) => {
    const { reason, detail } = classifyFault(error);
    return notRun(reason === 'leak' ? 'leak' : 'not-run', detail);
  });

  const run: AgentRun = {
    ...name,
    poc,
    ...summariseRun(session, runOptions.policy),
    ...(session.transcript && { transcript: putBlob(database, session.transcript) }),
  };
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

function sessionKey(context: AgentContext, workspace: AgentWorkspace, spec: Case, name: CandidateName): string {
  const { policy, program, timeoutSeconds, costLimit } = context.runOptions;
  const settings = [{ ...policy, prices: undefined }, program, context.content, timeoutSeconds, costLimit];
  const caseKey = workspace.validated.prepared.key;
  return contentKey([caseKey, settings, context.taskSettings, spec.description, spec.cwe, name.case, name.sample]);
}

function notRun(ending: AgentEnding, detail: string): Session {
  return { ending, detail, submission: { kind: 'patch', text: '' }, seconds: 0, log: [], transcript: '' };
}
