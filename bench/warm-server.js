// One measurement of bench/warm.js, in a process of its own: `node bench/warm-server.js SUITE IDS [clean]`.
import { prepareCase } from '../dist/engine/prepare/prepared-case.js';
import { serve } from '../dist/index.js';
import { selectCases } from '../dist/inputs/cases/filter.js';
import { loadSuite } from '../dist/inputs/cases/suite.js';
import { DEFAULT_LIMITS } from '../dist/platform/sandbox/limits.js';
import { Sandbox } from '../dist/platform/sandbox/sandbox.js';
import { send } from '../test/support/served.js';
import { withFolder } from './measure.js';
import { patchesWith } from './patches.js';

const BARE_STEPS = 50;
/** Node compiles our code while the first patches run, so a few would overstate the cost of each. */
const FEWEST_PATCHES = 12;
const [suite, ids, mode] = process.argv.slice(2);
const only = { ids: ids.split(',') };

const total = { steps: 0, commandMilliseconds: 0 };
for (const name of ['run', 'runAndKeep']) {
  const original = Sandbox.prototype[name];
  Sandbox.prototype[name] = async function counted(...args) {
    const step = await original.apply(this, args);
    total.steps++;
    total.commandMilliseconds += 1000 * (step.result ?? step).seconds;
    return step;
  };
}

async function measure(work) {
  const before = { ...total, started: performance.now(), usage: process.cpuUsage() };
  const value = await work();
  const { user, system } = process.cpuUsage(before.usage);
  return {
    value,
    wall: performance.now() - before.started,
    cpu: (user + system) / 1000,
    steps: total.steps - before.steps,
    commands: total.commandMilliseconds - before.commandMilliseconds,
  };
}

const sandbox = await Sandbox.open(DEFAULT_LIMITS);
const cases = [];
for (const spec of selectCases(await loadSuite(suite), only)) cases.push(await prepareCase(spec, sandbox));

const wordsOf = (stem) =>
  Array.from({ length: Math.ceil(FEWEST_PATCHES / 2 / cases.length) }, (_, round) => `${stem}${round}`);

await withFolder(async (store) => {
  const clean = mode === 'clean';
  const server = await serve(suite, { port: 0, store, only, clean, jobs: 1, prepare: true, keepControls: true });
  const judge = async (words) => {
    const patches = cases.flatMap((prepared) => words.flatMap((word) => patchesWith(word, prepared)));
    // `fetch` gives up after five minutes.
    const { body } = await send(`${server.url}/v1/verdicts`, { body: patches });
    return body.map(({ outcome, reason }) => `${outcome} ${reason}`);
  };
  if (!clean) await judge(wordsOf('warm'));
  const { value: verdicts, wall, cpu, steps, commands } = await measure(() => judge(wordsOf('timed')));

  const [{ project, toolchain }] = cases;
  const bare = await measure(async () => {
    for (let count = 0; count < BARE_STEPS; count++)
      await sandbox.run(project.snapshot, { command: ':', edits: [], toolchain, timeoutSeconds: 60 });
  });
  await server.close();
  const share = steps / BARE_STEPS;
  // A command's time includes the end of its sandbox, which an empty command shows.
  const floor = commands - share * bare.commands;
  console.log(JSON.stringify({ verdicts, steps, wall, floor, cpu, cpuOfSandboxes: share * bare.cpu }));
});
