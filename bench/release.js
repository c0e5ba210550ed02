// `node bench/release.js [SUITE PREDICTIONS...]`: this checkout beside the built release in PATCHASSAY_RELEASE, each
// with an empty store. The default is the real agent patches on the release's own suite.
// With `--warm`, both have prepared these cases before, and the runs that fill their caches are left out.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { sharedFile } from '../test/support/shared-data.js';
import { printTable } from './measure.js';

const RELEASE = process.env.PATCHASSAY_RELEASE;
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const { values, positionals } = parseArgs({ options: { warm: { type: 'boolean' } }, allowPositionals: true });

function listInputs() {
  if (positionals.length > 0) return positionals;
  const patches = sharedFile('agent-patches');
  return [join(RELEASE, 'suites/bundled'), ...readdirSync(patches).map((name) => join(patches, name))];
}

function measureRun(checkout, options = {}, flags = []) {
  const args = [...flags, here('release-run.js'), checkout, JSON.stringify(options), ...listInputs()];
  return JSON.parse(execFileSync(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] }));
}

function listDifferences({ verdicts }, clean) {
  const describe = ({ outcome, reason }) => `${outcome} ${reason}`;
  const pairs = verdicts.map((one, index) => ({
    case: one.case,
    system: one.system,
    verdict: describe(one),
    '--clean': describe(clean.verdicts[index]),
  }));
  return pairs.filter((pair) => pair.verdict !== pair['--clean']);
}

function printRuns(runs, describe) {
  printTable(Object.entries(runs).map(([version, run]) => ({ version, ...describe(run) })));
}

if (RELEASE && existsSync(join(RELEASE, 'dist/index.js'))) {
  if (!values.warm) for (const checkout of [RELEASE, here('..')]) measureRun(checkout);
  const runs = {
    release: measureRun(RELEASE),
    "this checkout, the release's checks": measureRun(here('..'), {}, ['--import', here('release-checks.js')]),
    'this checkout': measureRun(here('..')),
  };
  printRuns(runs, ({ verdicts, first, wall, commands }) => ({
    verdicts: verdicts.length,
    'first verdict, ×': runs.release.first / first,
    'all verdicts, ×': runs.release.wall / wall,
    'commands alone, ×': commands > 0 ? runs.release.wall / (commands / availableParallelism()) : '',
  }));
  const clean = measureRun(here('..'), { clean: true });
  printRuns(runs, (run) => ({
    unscored: run.verdicts.filter(({ outcome }) => outcome === 'unscored').length,
    'unlike --clean': listDifferences(run, clean).length,
  }));
  const differences = Object.entries(runs).flatMap(([version, run]) =>
    listDifferences(run, clean).map((difference) => ({ version, ...difference })),
  );
  if (differences.length > 0) printTable(differences);
  if (listDifferences(runs['this checkout'], clean).length > 0) process.exitCode = 1;
} else console.log('Not compared with a release: PATCHASSAY_RELEASE names no built checkout.');
