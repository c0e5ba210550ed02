// CodeBLEU side by side with the Python package, on the golden rows in C.
// PYTHON names an interpreter that has codebleu 0.7.0 and tree-sitter-c 0.23.4.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { withScorer } from '../dist/features/signals/metrics/pool.js';
import { groupBy } from '../dist/lib/groups.js';
import { workInOrder } from '../dist/lib/pool.js';
import { jsonLines, sharedRows } from '../test/support/shared-data.js';
import { measureCli, printTable, withFolder } from './measure.js';

const ROUNDS = 12;
const TASKS_PER_MESSAGE = 20;
const REFERENCE = `
import json, logging, sys, time
from codebleu import calc_codebleu
logging.disable()
rows = json.load(sys.stdin)
clock, cpu = time.perf_counter(), time.process_time()
for row in rows: calc_codebleu([row["after"]], [row["candidate"]], "c")
print(json.dumps({"seconds": time.perf_counter() - clock, "cpuSeconds": time.process_time() - cpu}))`;

const golden = sharedRows('functions/golden.jsonl').filter(({ language }) => language === 'c');
const rounds = (items) => Array.from({ length: ROUNDS }, () => items).flat();
const taskOf = (rows) => ({ ...rows[0], candidates: rows.map(({ candidate }) => candidate), metrics: ['codebleu'] });
const byPair = [...groupBy(golden, ({ id }) => id).values()];

/** Threads and their start count too. */
async function timeTasks(tasks) {
  const clock = performance.now();
  const cpu = process.cpuUsage();
  const messages = [...groupBy(tasks.keys(), (index) => Math.floor(index / TASKS_PER_MESSAGE)).values()];
  const jobs = availableParallelism();
  await withScorer(jobs, tasks.length, (score) =>
    workInOrder(
      messages,
      2 * jobs,
      (indexes) => score(indexes.map((index) => tasks[index])),
      () => {},
    ),
  );
  const { user, system } = process.cpuUsage(cpu);
  return { seconds: (performance.now() - clock) / 1000, cpuSeconds: (user + system) / 1e6 };
}

function timeCommand(folder) {
  const pairs = rounds(byPair);
  writeFileSync(
    join(folder, 'pairs.jsonl'),
    jsonLines(pairs.map(([{ before, after }], id) => ({ id, language: 'c', before, after }))),
  );
  writeFileSync(
    join(folder, 'a.jsonl'),
    jsonLines(pairs.flatMap((rows, id) => rows.map(({ candidate }) => ({ case: id, function: candidate })))),
  );
  return measureCli(['score', 'pairs.jsonl', 'a.jsonl', '--metrics', 'codebleu', '--json'], { cwd: folder });
}

const python = JSON.parse(
  execFileSync(process.env.PYTHON ?? 'python3', ['-c', REFERENCE], { input: JSON.stringify(golden) }),
);
const row = (name, pairs, { seconds, cpuSeconds }) => ({
  '': name,
  pairs,
  'per CPU-second': pairs / cpuSeconds,
  'per second': pairs / seconds,
  'CPU ratio': pairs / cpuSeconds / (golden.length / python.cpuSeconds),
  'clock ratio': pairs / seconds / (golden.length / python.seconds),
});
const total = ROUNDS * golden.length;
printTable([
  row('the Python package', golden.length, python),
  row('ours', total, await timeTasks(rounds(byPair.map(taskOf)))),
  row('ours, each fix read anew', total, await timeTasks(rounds(golden.map((one) => taskOf([one]))))),
  row('`score`, with baselines and store', total + 4 * ROUNDS * byPair.length, await withFolder(timeCommand)),
]);
