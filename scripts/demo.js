// `npm start`: the example predictions, on the bundled cases that need nothing but Node.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const PREDICTIONS = 'examples/predictions.jsonl';

function patchassay(...args) {
  console.error(`\n$ npx patchassay ${args.join(' ')}`);
  const { status } = spawnSync(process.execPath, ['dist/cli/main.js', ...args], { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 3);
}

const rows = readFileSync(PREDICTIONS, 'utf8').trim().split('\n');
const cases = new Set(rows.map((row) => JSON.parse(row).case));
// On the host's own Node, so that nothing else has to be installed.
patchassay('run', 'bundled', PREDICTIONS, '--case', [...cases].join(','), '--toolchain', 'host');
patchassay('report', '--html', 'patchassay-report.html');
