// `corpus overlap` on growing corpora. Each function is a seeded splice of lines from the real C functions in ../shared.
// One test row in ten is a training row with other names and one line replaced.
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../dist/lib/stats/random.js';
import { jsonLines, sharedRows } from '../test/support/shared-data.js';
import { measureCli, printTable, withFolder } from './measure.js';

const LINES = 45;
const lines = sharedRows('functions/pairs.jsonl')
  .filter(({ language }) => language === 'c')
  .flatMap(({ before }) => before.split('\n'))
  .filter((line) => line.trim() !== '' && !/\/\*|\*\/|^\s*\*/.test(line));
const random = seededRandom(1);
const anyLine = () => lines[Math.floor(random.uniform() * lines.length)];
const rowOf = (id, body) => ({ id, language: 'c', before: body.join('\n'), after: `${body.join('\n')}\n;` });

const results = [];
for (const functions of [50_000, 200_000])
  await withFolder((folder) => {
    const [train, test, output] = ['train.jsonl', 'test.jsonl', 'found.jsonl'].map((name) => join(folder, name));
    for (let n = 0; n < functions / 2; n++) {
      const [body, other] = [0, 1].map(() => Array.from({ length: LINES }, anyLine));
      const twin = body.with(20, anyLine()).map((line) => line.replace(/(?<!["'].*)\b[a-z]+_\w+/g, 'my_$&'));
      appendFileSync(train, jsonLines([rowOf(n, body)]));
      appendFileSync(test, jsonLines([rowOf(n, n % 10 === 0 ? twin : other)]));
    }
    const { seconds, megabytes } = measureCli(
      ['corpus', 'overlap', train, test, '--json', '--store', join(folder, 'store')],
      { output },
    );
    const found = readFileSync(output, 'utf8')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line))
      .filter(({ overlaps }) => overlaps);
    const planted = found.filter(({ id }) => id % 10 === 0).length;
    results.push({
      functions,
      seconds,
      'µs each': (1e6 * seconds) / functions,
      megabytes,
      '% of planted found': (2000 * planted) / functions,
      'others found': found.length - planted,
    });
  });
printTable(results);
