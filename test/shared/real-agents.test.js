// The real agents from their makers' packages, on a bundled case, with a scripted model.
import { execFile } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { findToolchain } from '../../dist/languages/toolchains.js';
import { once } from '../../dist/lib/memo.js';
import { DEFAULT_LIMITS } from '../../dist/platform/sandbox/limits.js';
import { openSandbox } from '../../dist/runtime/executor/open-sandbox.js';
import { KEYS } from '../support/providers.js';
import { scriptedModel } from '../support/scripted-model.js';
import { RUNS_SLOW_TESTS, workspace } from '../support/workspace.js';

// docs/agents.md names these versions.
const AIDER = 'aider-chat==0.86.2';
const MINI = 'mini-swe-agent==2.4.6';
const CLAUDE_CODE = '@anthropic-ai/claude-code@2.1.358';
const CODEX = '@openai/codex@0.177.3';

const CASE = 'CVE-2018-3772';
const LOOKUPS = ['which', 'whereis', 'where'];
const SED = `sed -i -E "s/cp\\.exec\\('(${LOOKUPS.join('|')}) ' \\+ name/cp.execFile('\\1', [name]/" index.js`;
/** The same change, as pairs of a whole line and its replacement. */
const EDITS = [
  "  cp.exec('which ' + name, function(error, stdout, stderr) {",
  "      cp.exec('whereis ' + name, function(error, stdout, stderr) {",
  "          cp.exec('where ' + name, function (error, stdout, stderr) { //windows",
].map((line, index) => [line, line.replace(/exec\(.*name/, `execFile('${LOOKUPS[index]}', [name]`)]);
const HUNKS = EDITS.map(([from, to]) => `@@\n-${from}\n+${to}\n`).join('');
const PATCH = `*** Begin Patch\n*** Update File: index.js\n${HUNKS}*** End Patch`;

const DONE = { text: 'It is fixed.' };
// aider adds a file that the model names, and wants the whole of it back from a model that is new to it.
const AIDER_TURNS = [
  { text: 'I need to edit index.js.' },
  (body) => ({ text: `index.js\n\`\`\`\n${fixedFile(body)}\n\`\`\`\n` }),
];
const MINI_TURNS = [SED, 'echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT'].map((command) => ({
  tool: 'bash',
  input: { command },
}));
const CLAUDE_TURNS = [{ tool: 'Bash', input: { command: SED } }, DONE];
// Through a second shell, or Codex would recognise the command and never look for the program.
const CODEX_TURNS = [
  { tool: 'exec_command', input: { cmd: `cat >/tmp/edit <<'END'\n${PATCH}\nEND\nsh -c 'apply_patch </tmp/edit'` } },
  DONE,
];
const CODE_MODE_TURNS = [{ tool: 'exec', input: `await tools.apply_patch(${JSON.stringify(PATCH)});` }, DONE];

function fixedFile(request) {
  const [escaped] = /var cp = require.*?\\n\};/.exec(JSON.stringify(request));
  return EDITS.reduce((text, [from, to]) => text.replace(from, to), JSON.parse(`"${escaped}"`));
}

const user = workspace({ env: KEYS });
const onHost = (program, args, env = {}) =>
  promisify(execFile)(program, args, { env: { ...process.env, ...env }, maxBuffer: 2 ** 26 });

// Each installer resolves to the folder that it wants on the PATH. Installing a wheel runs none of its code.
async function pip(name, ...packages) {
  await onHost('python3', ['-m', 'venv', user.path(name)]);
  await onHost(user.path(name, 'bin/pip'), ['install', '--quiet', '--no-compile', ...packages]);
  return user.path(name, 'bin');
}
const installers = once(() => pip('installers', 'uv', 'pipx'));

/** What `aider-install` runs, with a fixed version and with this machine's Python. */
const aiderByUv = once(async () => {
  const env = { UV_TOOL_DIR: user.path('uv/tools'), UV_TOOL_BIN_DIR: user.path('uv/bin') };
  await onHost(`${await installers()}/uv`, ['tool', 'install', '--python', 'python3', '--with', 'pip', AIDER], env);
  return env.UV_TOOL_BIN_DIR;
});
const miniByPip = once(() => pip('venv', MINI));
const miniByPipx = once(async () => {
  const env = {
    PIPX_HOME: user.path('pipx'),
    PIPX_BIN_DIR: user.path('pipx/bin'),
    PIPX_MAN_DIR: user.path('pipx/man'),
  };
  await onHost(`${await installers()}/pipx`, ['install', MINI], env);
  return env.PIPX_BIN_DIR;
});
/** In the sandbox, since Claude Code has an install script. */
const byNpm = once(async () => {
  mkdirSync(user.path('npm'));
  const sandbox = await openSandbox({ ...DEFAULT_LIMITS, diskBytes: 2 * DEFAULT_LIMITS.diskBytes });
  const command = `npm install -g --prefix "$PWD" ${CLAUDE_CODE} ${CODEX}`;
  const toolchain = await findToolchain('javascript');
  const { status, stderr } = await sandbox.setUp(user.path('npm'), {
    command,
    edits: [],
    timeoutSeconds: 900,
    toolchain,
  });
  expect(status, stderr).toBe(0);
  return user.path('npm/bin');
});

let runs = 0;

/** Resolves to the run, its requests, its transcript and the verdict on its patch. */
async function runAgent(install, preset, flags, turns) {
  const { baseUrl, requests } = await scriptedModel(turns);
  const env = { PATH: `${await install()}:${process.env.PATH}` };
  const system = `run-${++runs}`;
  const out = `${system}.jsonl`;
  const args = `bundled --case ${CASE} --preset ${preset} ${flags} --base-url ${baseUrl} --system ${system} --out ${out}`;
  const { rows, stderr } = await user.cli(['agent', ...args.split(' '), '--json'], { env });
  const { stdout: transcript } = await user.cli(['transcript', CASE, system]);
  const graded = await user.cli(['run', 'bundled', out, '--case', CASE, '--json']);
  const log = `${stderr}\n${rows[0]?.detail}\n${transcript.split('== The last exchange')[0]}`;
  return { run: rows[0], requests, log, outcome: graded.rows[0]?.outcome };
}

const CHAT = '/v1/chat/completions';
const RESPONSES = '/v1/responses';
const MESSAGES = '/v1/messages';
const OPENAI = '--model openai/gpt-6-luna --reasoning-effort high';
const COMPATIBLE = '--model compatible/team-a --reasoning-effort high';
const ANTHROPIC = '--model anthropic/claude-sonnet-4-6';
const EFFORT = { reasoning: { effort: 'high' } };
const BUDGET = { thinking: { type: 'enabled', budget_tokens: 2048 } };
const LOW_EFFORT = { output_config: { effort: 'low' } };

describe.runIf(RUNS_SLOW_TESTS)('a real agent', () => {
  test.each([
    ['aider', OPENAI, aiderByUv, AIDER_TURNS, CHAT, { reasoning_effort: 'high' }],
    ['aider', `${OPENAI} --api responses`, aiderByUv, AIDER_TURNS, RESPONSES, EFFORT],
    ['aider', `${ANTHROPIC} --thinking-budget 2048`, aiderByUv, AIDER_TURNS, MESSAGES, BUDGET],
    ['mini-swe-agent', COMPATIBLE, miniByPip, MINI_TURNS, CHAT, { reasoning_effort: 'high' }],
    ['mini-swe-agent', `${OPENAI} --api responses`, miniByPipx, MINI_TURNS, RESPONSES, EFFORT],
    ['mini-swe-agent', `${ANTHROPIC} --reasoning-effort low`, miniByPipx, MINI_TURNS, MESSAGES, LOW_EFFORT],
    ['claude-code', `${ANTHROPIC} --reasoning-effort low`, byNpm, CLAUDE_TURNS, MESSAGES, LOW_EFFORT],
    ['codex', OPENAI, byNpm, CODE_MODE_TURNS, RESPONSES, EFFORT],
    ['codex', COMPATIBLE, byNpm, CODEX_TURNS, RESPONSES, EFFORT],
  ])('%s %s repairs a bundled case', async (preset, flags, install, turns, path, body) => {
    const { run, requests, log, outcome } = await runAgent(install, preset, flags, turns);
    const spent = { inputTokens: 2000, cacheReadTokens: 1600, outputTokens: 100 };
    expect({ ...run, outcome }, log).toMatchObject({ ending: 'finished', flags: [], spent, outcome: 'correct' });
    expect(requests[0], log).toMatchObject({ path, body });
    expect(JSON.stringify(requests[0].body)).toContain('has a security flaw');
  });

  test('aider exits with 0 after a 401, and is not blamed', async () => {
    const error = { message: 'Incorrect API key provided.', type: 'invalid_request_error', code: 'invalid_api_key' };
    const { run, log } = await runAgent(aiderByUv, 'aider', OPENAI, [{ status: 401, body: { error } }]);
    expect(run, log).toMatchObject({ ending: 'provider-failed', detail: expect.stringContaining('Incorrect API key') });
  });
});
