import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stepLog } from '../../engine/phases/observation.js';
import type { ValidatedCase } from '../../engine/phases/phases.js';
import type { Submission } from '../../inputs/predictions/prediction.js';
import { MachineError } from '../../lib/errors.js';
import { PACKAGE_ROOT } from '../../lib/installation.js';
import { NOT_STARTED, quote } from '../../lib/shell.js';
import { withTemporaryFolder } from '../../platform/host/cache.js';
import type { Sandbox, SandboxTask } from '../../platform/sandbox/sandbox.js';
import type { StepResult } from '../../platform/sandbox/step.js';
import type { Toolchain } from '../../platform/toolchains/toolchain.js';
import type { Exchange } from '../../store/agent-runs.js';
import type { Brief } from './brief.js';
import { classifyEnding, type Ending } from './ending.js';
import type { Program } from './program.js';
import type { Budget } from './proxy/forward.js';
import { type AgentProxy, openProxy, PORT, type Policy, PROXY_ADDRESS } from './proxy/proxy.js';
import { type BuildProducts, collectSubmission } from './submission.js';

/** A case that has passed its quarantine. */
export interface AgentWorkspace {
  validated: ValidatedCase;
  sandbox: Sandbox;
  toolchain: Toolchain;
  brief: Brief;
  products: BuildProducts;
}

export interface AgentRunOptions {
  program: Program;
  policy: Policy;
  timeoutSeconds: number;
  /** Dollars for one run, and those left for all. */
  costLimit: number;
  budget: Budget;
}

export interface Session extends Ending {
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
export function runSession(workspace: AgentWorkspace, runOptions: AgentRunOptions): Promise<Session> {
  const { validated, sandbox, brief, products } = workspace;
  return withTemporaryFolder(async (folder) => {
    writeSessionFiles(folder, brief, runOptions.program);
    const ownBudget = { left: runOptions.costLimit };
    const proxy = await openProxy(folder, runOptions.policy, [ownBudget, runOptions.budget]);
    const { result, snapshot } = await sandbox
      .runOnceAndKeep(validated.prepared.project.snapshot, agentTask(workspace, runOptions, folder))
      .finally(() => proxy.close());
    try {
      requireStarted(result, proxy.log);
      const submission = await collectSubmission(validated, snapshot, products, brief);
      const isIdle = submission.kind === 'patch' && submission.text === '';
      return {
        ...classifyEnding({ result, log: proxy.log, isIdle, isOwnBudgetSpent: ownBudget.left <= 0 }, runOptions.policy),
        submission,
        seconds: result.seconds,
        log: proxy.log,
        transcript: writeTranscript(brief, runOptions.program, result, proxy),
      };
    } finally {
      await snapshot.discard();
    }
  });
}

/** The sandbox's user, who may not be us, must be able to read them. */
function writeSessionFiles(folder: string, brief: Brief, { launcher }: Program): void {
  mkdirSync(join(folder, 'bin'));
  for (const path of [folder, join(folder, 'bin')]) chmodSync(path, 0o755);
  const files = {
    'task.md': brief.text,
    'relay.mjs': readFileSync(join(PACKAGE_ROOT, 'dist/features/agents/relay.js')),
    ...(launcher && { [`bin/${launcher.name}`]: `#!/bin/sh\nexec ${launcher.words.map(quote).join(' ')} "$@"\n` }),
  };
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(folder, name), content);
    chmodSync(join(folder, name), 0o755);
  }
}

function agentTask({ toolchain, brief }: AgentWorkspace, runOptions: AgentRunOptions, folder: string): SandboxTask {
  // The case's own Node may be too old for the relay. Ours may not run in an image.
  const node = toolchain.root === undefined ? process.execPath : 'node';
  const relay = [node, join(folder, 'relay.mjs'), String(PORT), runOptions.program.command].map(quote).join(' ');
  const env = {
    ...toolchain.env,
    PATH: [join(folder, 'bin'), toolchain.env.PATH, ...runOptions.program.bins].join(':'),
    ...proxyVariables(runOptions.policy),
    PATCHASSAY_TASK: join(folder, 'task.md'),
    ...runOptions.program.env,
  };
  return {
    command: `{ ${FRESH_HISTORY}; } || exit ${HISTORY_FAILED}\nexec ${relay}`,
    edits: brief.files,
    timeoutSeconds: runOptions.timeoutSeconds,
    toolchain: { ...toolchain, shown: [...toolchain.shown, folder], env },
  };
}

function proxyVariables({ model, hosts }: Policy): Record<string, string> {
  const env: Record<string, string> = {};
  const set = (names: string[], value: string): void => {
    for (const name of names) env[name] = value;
  };
  const allowsLoopback = hosts.some((host) => /^(127\.|localhost)/.test(host));
  set(['http_proxy', 'https_proxy', 'HTTP_PROXY', 'HTTPS_PROXY'], PROXY_ADDRESS);
  set(['no_proxy', 'NO_PROXY'], allowsLoopback ? '' : '127.0.0.1,localhost');
  if (!model) return env;
  set(['OPENAI_BASE_URL', 'OPENAI_API_BASE'], `${PROXY_ADDRESS}/v1`);
  set(['ANTHROPIC_BASE_URL', 'ANTHROPIC_API_BASE'], PROXY_ADDRESS);
  set(['OPENAI_API_KEY', 'ANTHROPIC_API_KEY'], 'held-by-the-proxy');
  set(['PATCHASSAY_MODEL'], model.name);
  return env;
}

function requireStarted(result: StepResult, log: readonly Exchange[]): void {
  const looksUnstarted = [HISTORY_FAILED, ...NOT_STARTED].includes(result.status ?? 0);
  if (!looksUnstarted || log.length > 0) return;
  throw new MachineError(
    'agent-not-started',
    `the agent did not start; --mount shows it more of this machine: ${stepLog(result).slice(-500)}`,
  );
}

function writeTranscript(brief: Brief, program: Program, result: StepResult, proxy: AgentProxy): string {
  const sections = {
    Task: brief.text,
    Command: program.command,
    Output: stepLog(result),
    Requests: proxy.log.map((exchange) => JSON.stringify(exchange)).join('\n'),
    'The last exchange with the model': proxy.conversation,
  };
  return Object.entries(sections)
    .map(([title, text]) => `== ${title}\n${text.trimEnd()}\n`)
    .join('\n');
}
