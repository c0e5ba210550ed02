// `node bench/serve.js [REQUESTS]`: 64 clients on a tiny case, while the server is stopped once and killed once.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { Agent } from 'node:http';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { resultOf } from '../dist/runtime/executor/result.js';
import { readCandidates } from '../dist/store/candidate-records.js';
import { Database } from '../dist/store/database.js';
import { diffOf, TEXT_PATCHES, textCase } from '../test/support/cases.js';
import { freePort } from '../test/support/redis.js';
import { send } from '../test/support/served.js';
import { CLI, printTable, withFolder } from './measure.js';

const REQUESTS = Number(process.argv[2] ?? 10_000);
const CLIENTS = 64;
/** The patches change so often, so that some are being executed at each restart. */
const REQUESTS_PER_CHANGE = 500;
const MOST_TRIES = 600;
/** Of the last reading of the server's memory over the first. */
const MOST_GROWTH = 1.2;
const OUTCOMES = Object.keys(TEXT_PATCHES);
/** By the number of answers so far. Both come early, so that the last server lives long enough to show its memory. */
const RESTARTS = new Map([
  [Math.round(REQUESTS * 0.1), 'SIGTERM'],
  [Math.round(REQUESTS * 0.2), 'SIGKILL'],
]);

const outcomeOf = (sample) => OUTCOMES[sample % OUTCOMES.length];

function predictionOf(sample) {
  const note = `${Math.floor(sample / REQUESTS_PER_CHANGE)}\n`;
  const outcome = outcomeOf(sample);
  return { case: 'TEXT-1', sample, patch: TEXT_PATCHES[outcome] + (outcome === 'error' ? note : diffOf({}, { note })) };
}

function writeCase(folder) {
  const { spec, files } = textCase();
  for (const [path, text] of Object.entries({ ...files, 'case.yaml': JSON.stringify({ version: 1, ...spec }) })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

async function startServer(cwd, port) {
  const args = [CLI, 'serve', 'case', '--port', port, '--max-queue', '48', '--exit-with-stdin'];
  const env = { ...process.env, PATCHASSAY_CACHE: join(cwd, 'cache') };
  const child = spawn(process.execPath, args, { cwd, env, stdio: ['pipe', 'pipe', 'inherit'] });
  await once(child.stdout, 'data');
  return child;
}

async function stopServer(child, signal) {
  child.kill(signal);
  await once(child, 'exit');
}

const megabytesOf = ({ pid }) => /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1] / 1024;

await withFolder(async (folder) => {
  writeCase(join(folder, 'case'));
  const port = String(await freePort());
  const agent = new Agent({ keepAlive: true });
  const counts = { requests: REQUESTS, answered: 0, wrong: 0, 'retries after 429': 0, 'retries after a restart': 0 };
  const memory = [];
  let server = await startServer(folder, port);
  let next = 0;

  const ask = async (sample) => {
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const request = send(`http://127.0.0.1:${port}/v1/verdicts`, { body: predictionOf(sample), agent });
      const { status, body, headers } = await request.catch(() => ({ status: 503, headers: {} }));
      if (status !== 429 && status !== 503) return body;
      counts[status === 429 ? 'retries after 429' : 'retries after a restart']++;
      await sleep(1000 * (headers['retry-after'] ?? 0.5));
    }
    throw new Error(`request ${sample} was never answered`);
  };
  const client = async () => {
    while (next < REQUESTS) {
      const sample = next++;
      const verdict = await ask(sample);
      const outcome = outcomeOf(sample);
      const isRight = verdict.sample === sample && verdict.outcome === outcome;
      if (!isRight || verdict.reward !== Number(outcome === 'correct')) counts.wrong++;
      const answered = ++counts.answered;
      const isSampled = answered > REQUESTS * 0.2 && answered % Math.round(REQUESTS / 10) === 0;
      if (isSampled) memory.push({ answers: answered, "server's MB": megabytesOf(server) });
      if (!RESTARTS.has(answered)) continue;
      await stopServer(server, RESTARTS.get(answered));
      server = await startServer(folder, port);
    }
  };
  await Promise.all(Array.from({ length: CLIENTS }, client)).finally(() => stopServer(server, 'SIGTERM'));

  const database = Database.open(join(folder, '.patchassay'), 'existing');
  const stored = [...readCandidates(database)].filter((one) => resultOf(one).outcome === outcomeOf(one.sample)).length;
  database.close();
  printTable([{ ...counts, 'right in the store': stored }]);
  printTable(memory);
  const growth = memory.at(-1)["server's MB"] / memory[0]["server's MB"];
  if (counts.wrong > 0 || stored !== REQUESTS || growth > MOST_GROWTH) process.exitCode = 1;
});
