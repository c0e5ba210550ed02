// How many of the real agent patches that a developer's test rejects do the probes reject alone?
// It grades them, and then runs every phase on those. A store may be named, whose verdicts are then reused.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run, show } from '../dist/index.js';
import { countWhere, groupBy } from '../dist/lib/groups.js';
import { jsonLines, sharedFile } from '../test/support/shared-data.js';
import { printTable, withFolder } from './measure.js';

const patches = readdirSync(sharedFile('agent-patches'))
  .filter((name) => name.endsWith('.jsonl'))
  .map((name) => sharedFile(`agent-patches/${name}`));

async function grade(predictions, options) {
  const results = [];
  await run('bundled', predictions, { ...options, onResult: (result) => results.push(result) });
  return results;
}

function rowOf([name, results]) {
  const caught = countWhere(results, ({ probe }) => probe !== undefined);
  return { patches: name, count: results.length, 'rejected by a probe': caught, '%': (100 * caught) / results.length };
}

await withFolder(async (folder) => {
  const store = process.argv[2] ?? join(folder, 'store');
  const rejected = (await grade(patches, { store })).filter(({ phases }) => phases.developer === 'fail');
  const rows = [];
  for (const { case: id, system } of rejected)
    rows.push({ case: id, system, patch: (await show(id, system, { store })).submission });
  const file = join(folder, 'rejected.jsonl');
  writeFileSync(file, jsonLines(rows));
  const probed = await grade([file], { store, allPhases: true });

  const hasFlaw = (index) => rejected[index].reason === 'still-vulnerable';
  const groups = {
    "rejected by a developer's test": probed,
    '  as still vulnerable': probed.filter((_result, index) => hasFlaw(index)),
    '  for another reason': probed.filter((_result, index) => !hasFlaw(index)),
  };
  printTable(Object.entries(groups).map(rowOf));
  printTable([...groupBy(probed, (result) => result.case)].map(rowOf));
});
