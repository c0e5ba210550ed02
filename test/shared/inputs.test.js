// Small inputs that harnesses have misjudged. Their README says what is right for each.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { CLI, ROOT, RUNS_SLOW_TESTS, workspace } from '../support/workspace.js';

const INPUTS = join(ROOT, '../shared');
const folders = ['inputs', 'gate-inputs'].flatMap((kind) =>
  readdirSync(join(INPUTS, kind)).flatMap((name) => (name === 'README.md' ? [] : join(kind, name))),
);

async function runScript(script) {
  const child = spawn('bash', [script], {
    env: { ...process.env, PATCHASSAY: CLI },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { stdout, stderr, status };
}

async function gradeInput(folder) {
  const script = join(folder, 'run.sh');
  if (existsSync(script)) return runScript(script);
  return workspace().cli(['run', join(folder, 'suite'), join(folder, 'predictions.jsonl'), '--json']);
}

// The core tests have each of these kinds too.
test.runIf(RUNS_SLOW_TESTS).each(folders)('%s', async (name) => {
  const folder = join(INPUTS, name);
  if (existsSync(join(folder, 'check.sh'))) {
    const { status, stdout, stderr } = await runScript(join(folder, 'check.sh'));
    expect(status, stdout + stderr).toBe(0);
    return;
  }
  const { stdout, stderr } = await gradeInput(folder);
  const rows = stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  const expected = JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'));
  for (const [candidate, outcomes] of Object.entries(expected)) {
    const row = rows.find((one) => `${one.case} ${one.system}` === candidate);
    expect(outcomes, `${candidate}: ${row?.detail ?? stderr}`).toContain(row?.outcome);
  }
});
