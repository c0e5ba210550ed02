// Times `patchassay report --html` on invented stores of 10,000 and 100,000 candidates, and opens each page.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../dist/lib/stats/random.js';
import { launch, openPage } from '../test/support/browser.js';
import { caseIds, fillStore } from '../test/support/stores.js';
import { measureCli, printTable, withFolder } from './measure.js';

const SYSTEMS = 20;
const SAMPLES = 5;
const FAILURES = ['divergent', 'over-fix', 'ineffective', 'ineffective', 'build-failed', 'no-patch'];
const DIFF = Array.from({ length: 30 }, (_, line) => `${line % 5 ? ' ' : '+'}  if (length > ${line}) return -1;`).join(
  '\n',
);

function* inventedRows(ids, random) {
  for (let system = 0; system < SYSTEMS; system++) {
    for (const [index, id] of ids.entries()) {
      for (let sample = 0; sample < SAMPLES; sample++) {
        const isFix = random.uniform() < ((index % 10) / 10) * (0.4 + system / 50);
        const outcome = isFix ? 'correct' : FAILURES[Math.floor(random.uniform() * FAILURES.length)];
        yield { case: id, system: `system-${system}`, sample, outcome, text: `+${random.bits()}\n${DIFF}` };
      }
    }
  }
}

const browser = await launch();
const results = [];
for (const candidates of [10_000, 100_000]) {
  await withFolder(async (folder) => {
    const ids = caseIds(candidates / SYSTEMS / SAMPLES);
    const cases = ids.map((id, index) => ({
      id,
      language: ['c', 'go', 'python'][index % 3],
      cwe: [`CWE-${index % 25}`],
    }));
    await fillStore(folder, cases, [...inventedRows(ids, seededRandom(1))]);
    const file = join(folder, 'report.html');
    const { seconds, megabytes } = measureCli(['report', '--store', folder, '--html', file]);
    const started = performance.now();
    const { page } = await openPage(browser, file);
    await page.waitForSelector('.grid button');
    const opens = (performance.now() - started) / 1000;
    results.push({
      candidates,
      'report, s': seconds,
      'memory, MB': megabytes,
      'page, MB': statSync(file).size / 1e6,
      'opens, s': opens,
    });
    await page.close();
  });
}
await browser.close();
printTable(results);
