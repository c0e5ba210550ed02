// Processor time of the two harnesses, compilers included, on the developers' fixed C functions.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jsonLines, sharedFile, sharedRows } from '../test/support/shared-data.js';
import { CLI, printTable, withFolder } from './measure.js';

const fixes = sharedRows('functions/pairs.jsonl').filter(({ language }) => language === 'c');

/** The whole machine's, because a sandbox's processes are not counted as our children. Run it on an idle one. */
function busySeconds() {
  const [user, nice, system] = String(execFileSync('head', ['-1', '/proc/stat']))
    .match(/\d+/g)
    .map(Number);
  return (user + nice + system) / 100;
}

await withFolder((folder) => {
  writeFileSync(join(folder, 'a.jsonl'), jsonLines(fixes.map(({ id, after }) => ({ case: id, function: after }))));
  const rows = ['paper', 'inferred'].map((harness) => {
    const before = busySeconds();
    const args = [
      CLI,
      'compile',
      sharedFile('functions/pairs.jsonl'),
      'a.jsonl',
      '--harness',
      harness,
      '--json',
      '--verbatim',
    ];
    const lines = String(execFileSync(process.execPath, args, { cwd: folder }))
      .trim()
      .split('\n');
    const compiles = lines.filter((line) => JSON.parse(line).compiles).length;
    return {
      harness,
      functions: lines.length,
      compiles,
      'CPU ms each': (1000 * (busySeconds() - before)) / lines.length,
    };
  });
  printTable(rows);
});
