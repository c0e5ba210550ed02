// The real agent from PyPI, on a bundled case, with a scripted model.
import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { FORMATS, KEYS, provider } from '../support/providers.js';
import { RUNS_SLOW_TESTS, workspace } from '../support/workspace.js';

const CASE = 'CVE-2018-3772';
const COMMANDS = [
  `sed -i -E "s/cp\\.exec\\('(which|whereis|where) ' \\+ name/cp.execFile('\\1', [name]/" index.js`,
  'echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT',
];

test.runIf(RUNS_SLOW_TESTS)('mini-swe-agent repairs a bundled case', async () => {
  const user = workspace({ env: KEYS });
  execFileSync('python3', ['-m', 'venv', user.path('venv')]);
  execFileSync(user.path('venv/bin/pip'), ['install', '--quiet', '--no-compile', 'mini-swe-agent==2.4.6']);
  const { flags, requests } = await provider('openai', (_request, count) => {
    const call = {
      id: `call_${count}`,
      type: 'function',
      function: { name: 'bash', arguments: JSON.stringify({ command: COMMANDS[count - 1] }) },
    };
    const choices = [
      { index: 0, message: { role: 'assistant', content: 'Next.', tool_calls: [call] }, finish_reason: 'tool_calls' },
    ];
    return { body: { ...FORMATS.openai.reply(), choices, usage: FORMATS.openai.usage } };
  });
  const env = { PATH: `${process.env.PATH}:${user.path('venv/bin')}` };
  const ran = await user.cli(
    ['agent', 'bundled', '--case', CASE, '--preset', 'mini-swe-agent', ...flags, '--out', 'a.jsonl', '--json'],
    { env },
  );
  expect(ran.rows, ran.stderr).toMatchObject([{ ending: 'finished', spent: { inputTokens: 2000 } }]);
  expect(JSON.stringify(requests[0].body)).toContain('has a security flaw');
  expect((await user.cli(['run', 'bundled', 'a.jsonl', '--json'])).rows).toMatchObject([
    { case: CASE, outcome: 'correct' },
  ]);
});
