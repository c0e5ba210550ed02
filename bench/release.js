// `node bench/release.js [SUITE PREDICTIONS...]`: this checkout beside the built release in PATCHASSAY_RELEASE, each
// with a warm download cache and an empty store. The default is the real agent patches on the release's own suite.
import { spawn } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { sharedFile } from '../test/support/shared-data.js';
import { CLI, printTable, withFolder } from './measure.js';

const RELEASE = process.env.PATCHASSAY_RELEASE;

function listInputs() {
  if (process.argv.length > 2) return process.argv.slice(2);
  const patches = sharedFile('agent-patches');
  return [join(RELEASE, 'suites/bundled'), ...readdirSync(patches).map((name) => join(patches, name))];
}

function measureRun(cli, ...flags) {
  return withFolder(async (store) => {
    const started = performance.now();
    const args = [cli, 'run', ...listInputs(), '--json', '--store', store, ...flags];
    const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
    const lines = [];
    for await (const line of createInterface({ input: child.stdout }))
      lines.push({ outcome: JSON.parse(line).outcome, seconds: (performance.now() - started) / 1000 });
    if (lines.length === 0) throw new Error(`${cli} gave no verdict`);
    return lines;
  });
}

if (RELEASE && existsSync(join(RELEASE, 'dist/cli/main.js'))) {
  const released = join(RELEASE, 'dist/cli/main.js');
  // These two also fill the caches.
  const clean = await measureRun(CLI, '--clean');
  await measureRun(released);
  const runs = { release: await measureRun(released), 'this checkout': await measureRun(CLI) };
  printTable(
    Object.entries(runs).map(([version, lines]) => ({
      version,
      verdicts: lines.length,
      'unlike --clean': lines.filter(({ outcome }, index) => outcome !== clean[index]?.outcome).length,
      'first verdict, ×': runs.release[0].seconds / lines[0].seconds,
      'all verdicts, ×': runs.release.at(-1).seconds / lines.at(-1).seconds,
    })),
  );
} else console.log('Not compared with a release: PATCHASSAY_RELEASE names no built checkout.');
