import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { diffOf, FIX, TEXT_PROJECT, textCase } from '../support/cases.js';
import { commandLines, expectNothingLeft } from '../support/disturbances.js';
import { jsonLines } from '../support/shared-data.js';
import { workspace } from '../support/workspace.js';

/** Stands in for a busy machine: patchassay gets no turn after it has started a sandbox, and is then killed. */
const KILLED_AFTER_SPAWN = `
const processes = require('node:child_process');
const { spawn } = processes;
processes.spawn = (program, args, options) => {
  const child = spawn(program, args, options);
  if (!args.includes('-s')) return child;
  const write = child.stdin.write.bind(child.stdin);
  child.stdin.write = (command) => {
    write(command);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);
    process.kill(process.pid, 'SIGKILL');
  };
  return child;
};
require('node:module').syncBuiltinESMExports();
`;

test('a run that is killed while a sandbox starts leaves no process', async () => {
  const user = workspace();
  user.addCase(textCase());
  user.write({ 'killed.cjs': KILLED_AFTER_SPAWN });
  const env = { NODE_OPTIONS: `--require ${user.path('killed.cjs')}` };
  expect(await user.run([{ case: 'TEXT-1', patch: FIX }], [], { env })).toMatchObject({ status: null, rows: [] });
  // The next command clears the scratch folder.
  await user.cli(['check', 'suite']);
  await expectNothingLeft(user);
});

test('a pause neither fails a good patch nor lets a slow one finish', async () => {
  const user = workspace();
  // It prints more than a pipe holds, so it cannot end while nothing reads. The slow patch prints nothing.
  const run =
    '! grep -q bad a.txt && if [ -f slow ]; then sleep 2.51; elif [ -f loud ]; then sleep 0.51; seq 99999; fi';
  user.addCase(
    textCase({
      poc: { run: `${run} && echo harmless`, repeats: 1, timeout: 2 },
      regression: undefined,
      developer: undefined,
    }),
  );
  const rows = ['loud', 'slow'].map((name) => ({
    case: 'TEXT-1',
    patch: FIX + diffOf(TEXT_PROJECT, { [name]: '\n' }),
  }));
  user.write({ 'p.jsonl': jsonLines(rows) });
  const { child, ended } = user.start(['run', 'suite', 'p.jsonl', '--json', '--jobs', '1']);
  onTestFinished(() => child.kill('SIGKILL'));
  const pauses = ['0.51', '0.51', '2.51'];
  while (pauses.length > 0 && child.exitCode === null) {
    await sleep(20);
    const lines = commandLines();
    const due = pauses.findIndex((seconds) => lines.includes(`sleep\0${seconds}\0`));
    if (due < 0) continue;
    pauses.splice(due, 1);
    child.kill('SIGSTOP');
    await sleep(3000);
    child.kill('SIGCONT');
  }
  expect(pauses).toEqual([]);
  expect((await ended).rows).toMatchObject([{ outcome: 'correct' }, { outcome: 'ineffective', reason: 'poc-timeout' }]);
});
