// `run` beside `run --clean`, on the bundled cases in the languages that have a build cache. Fails on another verdict.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { prepareCase } from '../dist/engine/prepare/prepared-case.js';
import { run } from '../dist/index.js';
import { loadSuite } from '../dist/inputs/cases/suite.js';
import { DEFAULT_LIMITS } from '../dist/platform/sandbox/limits.js';
import { Sandbox } from '../dist/platform/sandbox/sandbox.js';
import { jsonLines } from '../test/support/shared-data.js';
import { printTable, withFolder } from './measure.js';
import { patchesOf } from './patches.js';
import { suiteWithout } from './suites.js';

const sandbox = await Sandbox.open(DEFAULT_LIMITS);

async function measure(suite, language, folder) {
  const patches = [];
  for (const spec of await loadSuite(suite))
    if (spec.language === language) patches.push(...patchesOf(await prepareCase(spec, sandbox)));
  const judge = async (rows, clean) => {
    const file = join(folder, 'patches.jsonl');
    const verdicts = [];
    const started = performance.now();
    writeFileSync(file, jsonLines(rows));
    const onResult = ({ case: id, outcome, reason, phases }) => verdicts.push({ id, outcome, reason, phases });
    await run(suite, [file], { store: join(folder, 'store'), only: { languages: [language] }, clean, onResult });
    return { verdicts, seconds: (performance.now() - started) / 1000 };
  };
  const empty = patches.map(({ case: id }) => ({ case: id, patch: '' }));
  const afterControls = async (clean) => (await judge(empty, clean)) && judge(patches, clean);
  const cached = await afterControls(false);
  const clean = await afterControls(true);
  const other = cached.verdicts.find(
    (verdict, index) =>
      !isDeepStrictEqual(verdict, clean.verdicts[index]) || (verdict.outcome === 'correct') !== patches[index].isFix,
  );
  if (other) throw new Error(`another verdict on ${other.id}`);
  return { language, 'equal verdicts': patches.length, 'faster than --clean, ×': clean.seconds / cached.seconds };
}

await withFolder(async (folder) => {
  const suite = suiteWithout('probe', join(folder, 'suite'));
  const rows = [];
  for (const language of process.argv.length > 2 ? process.argv.slice(2) : ['c', 'go', 'rust'])
    rows.push(await withFolder((own) => measure(suite, language, own)));
  printTable(rows);
});
