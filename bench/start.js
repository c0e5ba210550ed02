// `node bench/start.js`: `npm start` in a fresh clone with an empty cache, beside the release in PATCHASSAY_RELEASE.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { printTable, withFolder } from './measure.js';

const RELEASE = process.env.PATCHASSAY_RELEASE;

function measureStart(checkout) {
  return withFolder(async (folder) => {
    const cwd = join(folder, 'clone');
    execFileSync('git', ['-c', 'advice.detachedHead=false', 'clone', '--quiet', checkout, cwd]);
    const env = { ...process.env, PATCHASSAY_CACHE: join(folder, 'cache') };
    const started = performance.now();
    const child = spawn('npm', ['start'], { cwd, env, stdio: ['ignore', 'pipe', 'ignore'] });
    let first;
    createInterface({ input: child.stdout }).on('line', (line) => {
      if (line.startsWith('correct')) first ??= performance.now() - started;
    });
    const [status] = await once(child, 'close');
    if (status !== 0) throw new Error(`npm start failed in a clone of ${checkout}`);
    return { first, all: performance.now() - started };
  });
}

if (RELEASE) {
  const release = await measureStart(RELEASE);
  const ours = await measureStart(fileURLToPath(new URL('..', import.meta.url)));
  printTable([{ 'first verdict, ×': release.first / ours.first, 'npm start, ×': release.all / ours.all }]);
} else console.log('Not compared with a release: PATCHASSAY_RELEASE names no checkout.');
