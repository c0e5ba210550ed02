// One measurement of bench/warm.js, in a process of its own: `node bench/warm-server.js SUITE IDS [clean]`.
import pLimit from 'p-limit';
import { prepareCase } from '../dist/engine/prepare/prepared-case.js';
import { serve } from '../dist/index.js';
import { selectCases } from '../dist/inputs/cases/filter.js';
import { loadSuite } from '../dist/inputs/cases/suite.js';
import { DEFAULT_LIMITS } from '../dist/platform/sandbox/limits.js';
import { Sandbox } from '../dist/platform/sandbox/sandbox.js';
import { send } from '../test/support/served.js';
import { withFolder } from './measure.js';
import { patchesWith } from './patches.js';
import { measure } from './steps.js';

const BARE_STEPS = 100;
/** Node compiles our code while the first patches run, so a few would overstate the cost of each. */
const FEWEST_PATCHES = 12;
const [suite, ids, mode] = process.argv.slice(2);
const only = { ids: ids.split(',') };

const sandbox = await Sandbox.open(DEFAULT_LIMITS);
const cases = [];
for (const spec of selectCases(await loadSuite(suite), only)) cases.push(await prepareCase(spec, sandbox));

async function judge(server, stem, fewest = FEWEST_PATCHES) {
  const words = Array.from({ length: Math.ceil(fewest / 2 / cases.length) }, (_, round) => `${stem}${round}`);
  const patches = words.flatMap((word) => cases.flatMap((prepared) => patchesWith(word, prepared)));
  // `fetch` gives up after five minutes.
  const { body } = await send(`${server.url}/v1/verdicts`, { body: patches });
  return body.map(({ outcome, reason }) => `${outcome} ${reason}`);
}

async function runEmptyCommands() {
  const [{ project, toolchain }] = cases;
  for (let count = 0; count < BARE_STEPS; count++)
    await sandbox.run(project.snapshot, { command: ':', edits: [], toolchain, timeoutSeconds: 60 });
}

async function measureServer(server) {
  // The patches of a case differ only in a comment, so one pair stands for them all.
  if (mode === 'clean') return { verdicts: await judge(server, 'timed', 1) };
  await judge(server, 'warm');
  const serial = await measure(() => judge(server, 'serial'), pLimit(1));
  const timed = await measure(() => judge(server, 'timed'));
  const bare = await measure(runEmptyCommands);
  // A command's time includes the end of its sandbox, which an empty command shows.
  const floorOf = ({ commands, steps }) => commands - (steps / BARE_STEPS) * bare.commands;
  const patches = timed.value.length;
  return {
    verdicts: timed.value,
    overFloor: timed.wall / floorOf(timed),
    serialOverFloor: serial.wall / floorOf(serial),
    steps: timed.steps / patches,
    cpu: timed.cpu / patches,
    ownCpu: (timed.cpu - (timed.steps / BARE_STEPS) * bare.cpu) / patches,
  };
}

await withFolder(async (store) => {
  const rules = mode === 'clean' ? { clean: true } : { jobs: 1 };
  const server = await serve(suite, { port: 0, store, only, ...rules, prepare: true, keepControls: true });
  console.log(JSON.stringify(await measureServer(server)));
  await server.close();
});
