import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { textTable } from '../dist/features/report/formats/text-table.js';
import { removeTree } from '../dist/lib/files.js';

export const CLI = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));

const REPORT_USAGE = `data:text/javascript,import { readFileSync, writeSync } from 'node:fs'; import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => writeSync(3, JSON.stringify({ ...process.resourceUsage(), status: readFileSync('/proc/self/status', 'utf8') })));`;

/** The clock, and the processor time and peak memory of the command's own process. Its output goes to `output`. */
export function measureCli(args, { output = '/dev/null', statuses = [0], ...options } = {}) {
  const descriptor = openSync(output, 'w');
  const started = performance.now();
  const ended = spawnSync(process.execPath, ['--import', REPORT_USAGE, CLI, ...args], {
    stdio: ['ignore', descriptor, 'pipe', 'pipe'],
    ...options,
  });
  const seconds = (performance.now() - started) / 1000;
  closeSync(descriptor);
  if (!statuses.includes(ended.status)) throw new Error(`patchassay ${args.join(' ')} failed:\n${ended.stderr}`);
  // maxRSS would count the memory of this process, which the child had until it became Node.
  const { status, userCPUTime, systemCPUTime } = JSON.parse(ended.output[3]);
  return {
    seconds,
    cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
    megabytes: /VmHWM:\s*(\d+)/.exec(status)[1] / 1024,
  };
}

export async function withFolder(use) {
  const folder = mkdtempSync(join(tmpdir(), 'patchassay-bench-'));
  try {
    return await use(folder);
  } finally {
    await removeTree(folder);
  }
}

export function printTable(rows) {
  const show = (value) =>
    typeof value === 'number'
      ? value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 2 : 0 })
      : String(value);
  console.log(`${textTable([Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map(show))], 1)}\n`);
}
