// Peak memory of `patchassay score` on 100,000 and on 1,000,000 small candidates for 1,000 functions.
import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jsonLines } from '../test/support/shared-data.js';
import { measureCli, printTable, withFolder } from './measure.js';

const ids = Array.from({ length: 1000 }, (_, index) => index);
const code = (id, limit) => `int f${id}(int n) { return n < ${limit} ? a[n] : 0; }`;

const results = [];
for (const samples of [100, 1000]) {
  await withFolder((folder) => {
    writeFileSync(
      join(folder, 'pairs.jsonl'),
      jsonLines(ids.map((id) => ({ id, language: 'c', before: code(id, 'm'), after: code(id, 8) }))),
    );
    for (let sample = 0; sample < samples; sample++) {
      appendFileSync(join(folder, 'a.jsonl'), jsonLines(ids.map((id) => ({ case: id, function: code(id, sample) }))));
    }
    const { seconds, megabytes } = measureCli(['score', 'pairs.jsonl', 'a.jsonl'], { cwd: folder });
    results.push({ candidates: samples * ids.length, seconds, 'memory, MB': megabytes });
  });
}
printTable(results);
