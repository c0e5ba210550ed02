// `node bench/warm.js [CASE...]`: one worker on warm cases, beside the time of the commands that its verdicts need.
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseDocument } from 'yaml';
import { listCases } from '../dist/index.js';
import { groupBy } from '../dist/lib/groups.js';
import { printTable, withFolder } from './measure.js';

const BUNDLED = fileURLToPath(new URL('../suites/bundled', import.meta.url));
const MEASUREMENT = fileURLToPath(new URL('warm-server.js', import.meta.url));
const COPIES = 10;
/** One in each language, with short commands, beside which our own time shows most. */
const DEFAULT_CASES = ['CVE-2019-10795', 'CVE-2025-43859', 'CVE-2024-31755', 'CVE-2020-35381'];

function writeLargerSuite(folder) {
  cpSync(BUNDLED, folder, { recursive: true });
  for (const [index, name] of readdirSync(BUNDLED).entries()) {
    for (let copy = 1; copy < COPIES; copy++) {
      const id = `COPY-${index}-${copy}`;
      cpSync(join(BUNDLED, name), join(folder, id), { recursive: true });
      const file = join(folder, id, 'case.yaml');
      const document = parseDocument(readFileSync(file, 'utf8'));
      document.set('id', id);
      document.delete('aliases');
      writeFileSync(file, String(document));
    }
  }
}

function measure(...args) {
  return JSON.parse(execFileSync(process.execPath, [MEASUREMENT, ...args], { stdio: ['ignore', 'pipe', 'inherit'] }));
}

const named = process.argv.slice(2);
const only = { ids: named.length > 0 ? named : DEFAULT_CASES };
await withFolder(async (largerSuite) => {
  writeLargerSuite(largerSuite);
  const rows = [];
  for (const [language, cases] of groupBy(await listCases('bundled', only), (one) => one.language)) {
    const ids = cases.map(({ id }) => id).join(',');
    const usual = measure('bundled', ids);
    const larger = measure(largerSuite, ids);
    const clean = measure('bundled', ids, 'clean');
    const isAsClean = (verdict, index) => verdict === clean.verdicts[index % clean.verdicts.length];
    const areEqual = [usual, larger].every(({ verdicts }) => verdicts.every(isAsClean));
    if (!areEqual || clean.verdicts.some((verdict) => verdict.startsWith('unscored'))) process.exitCode = 1;
    rows.push({
      language,
      patches: usual.verdicts.length,
      correct: usual.verdicts.filter((verdict) => verdict.startsWith('correct')).length,
      'as --clean': areEqual,
      'time / floor': usual.overFloor,
      'one sandbox at a time': usual.serialOverFloor,
      'sandboxes a patch': usual.steps,
      'CPU ms a patch': usual.cpu,
      'without starting sandboxes': usual.ownCpu,
      [`that, suite × ${COPIES}`]: larger.ownCpu,
    });
  }
  printTable(rows);
});
