// How many of the real agent patches that a developer's test rejects do the probes reject alone?
// It judges them twice: on a copy of the bundled suite without probes, and on one without developer's tests.
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { listCases, run, show } from '../dist/index.js';
import { countWhere, groupBy } from '../dist/lib/groups.js';
import { jsonLines, sharedFile } from '../test/support/shared-data.js';
import { printTable, withFolder } from './measure.js';
import { suiteWithout } from './suites.js';

const patches = readdirSync(sharedFile('agent-patches'))
  .filter((name) => name.endsWith('.jsonl'))
  .map((name) => sharedFile(`agent-patches/${name}`));
const probed = (await listCases('bundled')).filter(({ checks }) => checks.includes('probe')).map(({ id }) => id);

async function judge(suite, predictions, store) {
  const results = [];
  await run(suite, predictions, { store, onResult: (result) => results.push(result) });
  return results;
}

await withFolder(async (folder) => {
  const [withTests, withProbes] = ['tests', 'probes'].map((name) => join(process.argv[2] ?? folder, name));
  const byTests = await judge(suiteWithout('probe', join(folder, 'a')), patches, withTests);
  const reached = byTests.filter(({ outcome }) => outcome === 'correct' || outcome === 'divergent');
  const rows = [];
  for (const { case: id, system } of reached.filter((result) => probed.includes(result.case)))
    rows.push({ case: id, system, patch: (await show(id, system, { store: withTests })).submission });
  writeFileSync(join(folder, 'reached.jsonl'), jsonLines(rows));
  const byProbes = await judge(
    suiteWithout('developer', join(folder, 'b')),
    [join(folder, 'reached.jsonl')],
    withProbes,
  );

  const isCaught = ({ case: id, system }) =>
    byProbes.some((one) => one.case === id && one.system === system && one.outcome === 'divergent');
  const groups = {
    "rejected by a developer's test": reached.filter(({ outcome }) => outcome === 'divergent'),
    '  on a case with a probe': reached.filter((one) => one.outcome === 'divergent' && probed.includes(one.case)),
    '  as still vulnerable': reached.filter(({ reason }) => reason === 'still-vulnerable'),
    '  for another reason': reached.filter(({ reason }) => reason === 'developer-failed'),
    "passed by the developer's test": reached.filter(({ outcome }) => outcome === 'correct'),
  };
  const rowOf = ([name, some]) => ({
    patches: name,
    count: some.length,
    'rejected by a probe': countWhere(some, isCaught),
    '%': (100 * countWhere(some, isCaught)) / some.length,
  });
  printTable(Object.entries(groups).map(rowOf));
  printTable([...groupBy(groups["rejected by a developer's test"], (one) => one.case)].map(rowOf));
});
