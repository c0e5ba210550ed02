// `npm run bench`: patchassay beside a plain harness and the floor, on the bundled C and JavaScript cases.
// Each case gets two distinct patches: its fix, and a change that fixes nothing. Probes are off, as no plain harness has them.
import { spawnSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { prepareCase } from '../dist/engine/prepare/prepared-case.js';
import { run } from '../dist/index.js';
import { loadSuite } from '../dist/inputs/cases/suite.js';
import { DEFAULT_LIMITS } from '../dist/platform/sandbox/limits.js';
import { Sandbox } from '../dist/platform/sandbox/sandbox.js';
import { jsonLines } from '../test/support/shared-data.js';
import { CLI, printTable, withFolder } from './measure.js';
import { patchesOf } from './patches.js';
import { baselineSeconds, floorSeconds } from './plain-harness.js';
import { measure } from './steps.js';
import { suiteWithout } from './suites.js';

const BARE_STEPS = 100;
const sandbox = await Sandbox.open(DEFAULT_LIMITS);

async function measureLanguage(suite, language, folder) {
  const preparedCases = [];
  for (const spec of await loadSuite(suite))
    if (spec.language === language) preparedCases.push(await prepareCase(spec, sandbox));
  const judge = async (rows, options) => {
    const file = join(folder, 'patches.jsonl');
    const outcomes = [];
    writeFileSync(file, jsonLines(rows));
    await run(suite, [file], {
      ...options,
      only: { languages: [language] },
      onResult: ({ outcome }) => outcomes.push(outcome),
    });
    return outcomes;
  };
  const controls = join(folder, 'controls');
  const nothing = preparedCases.map(({ spec }) => ({ case: spec.id, patch: '' }));
  await judge(nothing, { store: controls });
  const fixedCost = await measure(() => judge(nothing, { store: controls }));
  const patches = preparedCases.flatMap(patchesOf);
  const ours = async (name, options) => {
    cpSync(controls, join(folder, name), { recursive: true });
    const result = await measure(() => judge(patches, { store: join(folder, name), ...options }));
    const wrong = patches.find(({ isFix }, index) => result.value[index] !== (isFix ? 'correct' : 'ineffective'));
    if (wrong) throw new Error(`${name}: another verdict on ${wrong.case}`);
    return result;
  };
  let baseline = 0;
  let floor = 0;
  for (const prepared of preparedCases) {
    baseline += await baselineSeconds(prepared, patchesOf(prepared));
    floor += await floorSeconds(prepared, patchesOf(prepared));
  }
  const one = await ours('one', { jobs: 1 });
  const two = await ours('two', { jobs: 2 });
  const [{ project, toolchain }] = preparedCases;
  const bare = await measure(async () => {
    for (let n = 0; n < BARE_STEPS; n++)
      await sandbox.run(project.snapshot, { command: ':', edits: [], toolchain, timeoutSeconds: 60 });
  });
  return {
    language,
    patches: patches.length,
    'baseline, s': baseline,
    'two workers, ×': (1000 * baseline) / two.wall,
    'one worker, ×': (1000 * baseline) / one.wall,
    'floor, ×': baseline / floor,
    'own ms a patch': (one.cpu - fixedCost.cpu - (one.steps * bare.cpu) / BARE_STEPS) / patches.length,
    'sandboxes a patch': one.steps / patches.length,
    'ms a sandbox': bare.wall / BARE_STEPS,
  };
}

await withFolder(async (folder) => {
  const suite = suiteWithout('probe', join(folder, 'suite'));
  const rows = [];
  for (const language of process.argv.length > 2 ? process.argv.slice(2) : ['c', 'javascript'])
    rows.push(await withFolder((own) => measureLanguage(suite, language, own)));
  printTable(rows);
});

const starts = [];
// With this variable Node reads a file of certificates as it starts, whatever it runs.
const { NODE_EXTRA_CA_CERTS, ...env } = process.env;
for (const [command, args] of Object.entries({ 'patchassay --help': [CLI, '--help'], 'node alone': ['-e', ''] })) {
  const times = [];
  for (let n = 0; n < 21; n++) times.push((await measure(() => spawnSync(process.execPath, args, { env }))).wall);
  starts.push({ command, 'median ms': times.sort((a, b) => a - b)[10] });
}
printTable(starts);
