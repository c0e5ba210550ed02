import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stepLog } from '../../engine/phases/observation.js';
import type { ValidatedCase } from '../../engine/phases/phases.js';
import type { Submission } from '../../inputs/predictions/prediction.js';
import { MachineError } from '../../lib/errors.js';
import { PACKAGE_ROOT } from '../../lib/installation.js';
import { NOT_STARTED, quote } from '../../lib/shell.js';
import { withTemporaryFolder } from '../../platform/host/cache.js';
import type { Sandbox } from '../../platform/sandbox/sandbox.js';
import type { StepResult } from '../../platform/sandbox/step.js';
import type { Toolchain } from '../../platform/toolchains/toolchain.js';
import type { AgentEnding, Exchange } from '../../store/agent-runs.js';
import type { Brief } from './brief.js';
import { harvest, type Products } from './harvest.js';
import type { Program } from './program.js';
import type { Budget } from './proxy/forward.js';
import { openProxy, PORT, type Policy, PROXY_ADDRESS } from './proxy/proxy.js';

/** A case that has passed its quarantine. */
export interface AgentWorkspace {
  validated: ValidatedCase;
  sandbox: Sandbox;
  toolchain: Toolchain;
  brief: Brief;
  products: Products;
}

export interface AgentRunOptions {
  program: Program;
  policy: Policy;
  timeoutSeconds: number;
  /** Dollars for one run, and those left for all. */
  costLimit: number;
  budget: Budget;
}

export interface Session {
  ending: AgentEnding;
  detail: string;
  submission: Submission;
  seconds: number;
  log: Exchange[];
  transcript: string;
}

const HISTORY_FAILED = 125;
const FRESH_HISTORY = [
  'git init -q --template= && mkdir .git/info && printf "node_modules/\\n.patchassay/\\n" >.git/info/exclude',
  'git config user.name agent && git config user.email agent@example.invalid && git add -A && git commit -qm start --allow-empty',
].join(' && ');

/** Runs the agent once, and keeps what it has done by the time that it ends or is stopped. */
export function runSession(stage: AgentWorkspace, runOptions: AgentRunOptions): Promise<Session> {
  const { validated, sandbox, toolchain, brief, products } = stage;
  return withTemporaryFolder(async (folder) => {
    chmodSync(folder, 0o755);
    const files = {
      'task.md': brief.text,
      'relay.mjs': readFileSync(join(PACKAGE_ROOT, 'dist/features/agents/relay.js')),
    };
    for (const [name, content] of Object.entries(files)) {
      writeFileSync(join(folder, name), content);
      chmodSync(join(folder, name), 0o644);
    }
    const own = { left: runOptions.costLimit };
    const proxy = await openProxy(folder, runOptions.policy, [own, runOptions.budget]);
    const relay = ['node', join(folder, 'relay.mjs'), String(PORT), runOptions.program.command].map(quote).join(' ');
    const { result, snapshot } = await sandbox
      .runOnceAndKeep(validated.prepared.project.snapshot, {
        command: `{ ${FRESH_HISTORY}; } || exit ${HISTORY_FAILED}\nexec ${relay}`,
        edits: brief.files,
        timeoutSeconds: runOptions.timeoutSeconds,
        toolchain: {
          ...toolchain,
          shown: [...toolchain.shown, folder],
          env: { ...toolchain.env, ...buildEnvironment(runOptions, join(folder, 'task.md')) },
        },
      })
      .finally(proxy.close);
    try {
      const output = stepLog(result);
      if ([HISTORY_FAILED, ...NOT_STARTED].includes(result.status ?? 0) && proxy.log.length === 0)
        throw new MachineError(
          'agent-not-started',
          `the agent did not start; --mount shows it more of this machine: ${output.slice(-500)}`,
        );
      const submission = await harvest(validated, snapshot, products, brief);
      const requests = proxy.log.map((exchange) => JSON.stringify(exchange)).join('\n');
      const sections = {
        Task: brief.text,
        Command: runOptions.program.command,
        Output: output,
        Requests: requests,
        'The last exchange with the model': proxy.conversation,
      };
      const transcript = Object.entries(sections)
        .map(([title, text]) => `== ${title}\n${text.trimEnd()}\n`)
        .join('\n');
      const isIdle = submission.kind === 'patch' && submission.text === '';
      return {
        ...classifyEnding(result, proxy.log, isIdle, own.left <= 0),
        submission,
        seconds: result.seconds,
        log: proxy.log,
        transcript,
      };
    } finally {
      await snapshot.discard();
    }
  });
}

function buildEnvironment(
  { program, policy: { model, hosts } }: AgentRunOptions,
  task: string,
): Record<string, string> {
  const forAll = (names: string[], value: string): [string, string][] => names.map((name) => [name, value]);
  const allowsLoopback = hosts.some((host) => /^(127\.|localhost)/.test(host));
  return {
    ...Object.fromEntries([
      ...forAll(['http_proxy', 'https_proxy', 'HTTP_PROXY', 'HTTPS_PROXY'], PROXY_ADDRESS),
      ...forAll(['no_proxy', 'NO_PROXY'], allowsLoopback ? '' : '127.0.0.1,localhost'),
      ...forAll(model ? ['OPENAI_BASE_URL', 'OPENAI_API_BASE'] : [], `${PROXY_ADDRESS}/v1`),
      ...forAll(model ? ['ANTHROPIC_BASE_URL', 'ANTHROPIC_API_BASE'] : [], PROXY_ADDRESS),
      ...forAll(model ? ['OPENAI_API_KEY', 'ANTHROPIC_API_KEY'] : [], 'held-by-the-proxy'),
      ...forAll(model ? ['PATCHASSAY_MODEL'] : [], model?.name ?? ''),
    ]),
    PATCHASSAY_TASK: task,
    ...program.env,
  };
}

function classifyEnding(
  { status, exceeded }: StepResult,
  log: readonly Exchange[],
  isIdle: boolean,
  isOwnBudgetSpent: boolean,
): Pick<Session, 'ending' | 'detail'> {
  if (log.some(({ refused }) => refused === 'budget')) {
    return isOwnBudgetSpent
      ? { ending: 'budget', detail: 'its budget was spent; the work so far is kept' }
      : { ending: 'not-run', detail: 'the cap on the whole command was reached in the middle of it' };
  }
  // A request that is too long or malformed is the agent's own.
  const last = log.findLast(({ model, refused, status }) => model && !refused && status !== 499)?.status ?? 200;
  if (last >= 300 && ![400, 413, 422].includes(last) && (status !== 0 || isIdle))
    return { ending: 'provider-failed', detail: `the model's last answer had status ${last}` };
  if (exceeded === 'timeout') return { ending: 'timeout', detail: 'its time ran out; the work so far is kept' };
  if (status !== 0)
    return { ending: 'agent-failed', detail: `${exceeded ?? `exit status ${status}`}; the work so far is kept` };
  return { ending: 'finished', detail: isIdle ? 'it changed nothing' : 'it ended by itself' };
}
