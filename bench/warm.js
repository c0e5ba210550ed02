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
const only = named.length > 0 ? { ids: named } : { languages: ['javascript', 'python', 'c', 'go'] };
await withFolder(async (largerSuite) => {
  writeLargerSuite(largerSuite);
  const rows = [];
  for (const [language, cases] of groupBy(await listCases('bundled', only), (one) => one.language)) {
    const ids = cases.map(({ id }) => id).join(',');
    const usual = measure('bundled', ids);
    const larger = measure(largerSuite, ids);
    const clean = measure('bundled', ids, 'clean');
    const patches = usual.verdicts.length;
    const areEqual = [usual, larger].every(({ verdicts }) => String(verdicts) === String(clean.verdicts));
    if (!areEqual || clean.verdicts.some((verdict) => verdict.startsWith('unscored'))) process.exitCode = 1;
    rows.push({
      language,
      patches,
      correct: usual.verdicts.filter((verdict) => verdict.startsWith('correct')).length,
      'as --clean': areEqual,
      'time / floor': usual.wall / usual.floor,
      'sandboxes a patch': usual.steps / patches,
      'CPU ms a patch': usual.cpu / patches,
      'without starting sandboxes': (usual.cpu - usual.cpuOfSandboxes) / patches,
      [`CPU ms, suite × ${COPIES}`]: larger.cpu / patches,
    });
  }
  printTable(rows);
});
