// `run --queue` on growing numbers of small, distinct candidates, with a real server and one worker on this machine.
// One in 25 is built and tested. The others make the same journey, and the worker finds that they do not apply.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Redis } from 'ioredis';
import { stringify } from 'yaml';
import { diffOf, FIX, TEXT_PROJECT, textCase } from '../test/support/cases.js';
import { startRedis } from '../test/support/redis.js';
import { jsonLines } from '../test/support/shared-data.js';
import { CLI, measureCli, printTable, withFolder } from './measure.js';

const { spec, files } = textCase({ regression: undefined, developer: undefined });
const patchOf = (n) =>
  n % 25 === 0 ? FIX + diffOf(TEXT_PROJECT, { note: `${n}\n` }) : FIX.replace('-bad', `-absent ${n}`);

async function measure(candidates, folder) {
  for (const [path, text] of Object.entries({
    ...files,
    'case.yaml': stringify({ version: 1, ...spec, poc: { ...spec.poc, repeats: 1 } }),
  })) {
    mkdirSync(dirname(join(folder, 'case', path)), { recursive: true });
    writeFileSync(join(folder, 'case', path), text);
  }
  writeFileSync(
    join(folder, 'p.jsonl'),
    jsonLines(Array.from({ length: candidates }, (_, n) => ({ case: spec.id, patch: patchOf(n) }))),
  );
  const redis = await startRedis();
  const worker = spawn(
    process.execPath,
    [CLI, 'worker', '--queue', redis.url, '--language', 'js', '--store', 'of-worker'],
    { cwd: folder, stdio: ['ignore', 'pipe', 'inherit'] },
  );
  const client = new Redis(redis.url);
  try {
    await once(worker.stdout, 'data');
    const { seconds, cpuSeconds, megabytes } = measureCli(['run', 'case', 'p.jsonl', '--json', '--queue', redis.url], {
      cwd: folder,
    });
    const info = await client.info();
    const field = (name, text = info) => Number(new RegExp(`^${name}:\\s*([\\d.]+)`, 'm').exec(text)[1]);
    return {
      candidates,
      seconds,
      'ms each': (1000 * seconds) / candidates,
      'submitter: CPU ms each': (1000 * cpuSeconds) / candidates,
      'server: CPU ms each': (1000 * (field('used_cpu_user') + field('used_cpu_sys'))) / candidates,
      'submitter MB': megabytes,
      'worker MB': field('VmHWM', readFileSync(`/proc/${worker.pid}/status`, 'utf8')) / 1024,
      'server MB': field('used_memory_peak') / 1024 ** 2,
      'connections a worker': field('connected_clients') - 1,
    };
  } finally {
    client.disconnect();
    worker.kill('SIGINT');
    await once(worker, 'exit');
    await redis.stop();
  }
}

const rows = [];
for (const candidates of process.argv.length > 2 ? process.argv.slice(2).map(Number) : [10_000, 100_000])
  rows.push(await withFolder((folder) => measure(candidates, folder)));
printTable(rows);
