// Replays bundled cases as branches of a git repository, and gates them with no configuration.
// The base is the vulnerable release. A branch is the fixed release's source, or an agent's patch, with that release's tests.
// Usage: node bench/gate.js [STORE], where STORE holds a run of agent patches whose over-fixes are then replayed too.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createProtection } from '../dist/engine/admission/protection.js';
import { copySource } from '../dist/engine/prepare/project.js';
import { loadFix } from '../dist/engine/prepare/reference.js';
import { splitChanges } from '../dist/features/authoring/split.js';
import { resultsOf, withStudy } from '../dist/features/report/analysis/study.js';
import { gate, show } from '../dist/index.js';
import { fetchSource } from '../dist/inputs/cases/sources/index.js';
import { loadSuite } from '../dist/inputs/cases/suite.js';
import { fileIn, folderTree } from '../dist/lib/diff/folder-tree.js';
import { applyPatch } from '../dist/lib/diff/index.js';
import { printTable, withFolder } from './measure.js';

const MOST_FILES = 3;
// As in a run, an agent's own tests are left out.
const drops = (path) => createProtection({ checkPaths: [], patterns: [] })(path) !== undefined;
const [store] = process.argv.slice(2);
const only = process.env.CASES?.split(',');
const overFixes = store
  ? await withStudy({ store }, (study) => resultsOf(study).filter(({ outcome }) => outcome === 'over-fix'))
  : [];

function repositoryOf(source, folder) {
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.invalid', ...args], {
      cwd: folder,
      stdio: 'pipe',
    });
  const commit = () => git('add', '-Af') && git('commit', '-qm', 'change', '--allow-empty');
  copySource(source, folder);
  git('init', '-q', '-b', 'main');
  commit();
  return (changes) => {
    git('checkout', '-qf', '--detach', 'main');
    for (const { path, after } of changes) {
      rmSync(join(folder, path), { force: true });
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      if (after)
        writeFileSync(join(folder, path), after.content, { mode: after.mode === 'executable' ? 0o755 : 0o644 });
    }
    commit();
    return gate('main', { dir: folder, head: 'HEAD' });
  };
}

const rows = [];
for (const spec of (await loadSuite('bundled')).filter(({ id }) => only?.includes(id) ?? true)) {
  const source = (await fetchSource(spec.source, spec.folder)).folder;
  const base = folderTree(source);
  const fix = await loadFix(spec, base);
  const { tests, source: changedSource } = splitChanges(base, fix.tree);
  // A larger release is no single fix.
  if (tests.length === 0 || changedSource.length > MOST_FILES) continue;
  const whole = (paths) => paths.map((path) => ({ path, after: fileIn(fix.tree, path) }));
  await withFolder(async (folder) => {
    const judge = repositoryOf(source, join(folder, 'repository'));
    const record = (branch, started, { outcome, reason, detail, failed }) => {
      rows.push({ case: spec.id, branch, outcome, reason, seconds: (performance.now() - started) / 1000 });
      console.error(`${spec.id} ${branch}: ${outcome}: ${detail} ${failed.slice(0, 3)}`);
    };
    record('maintainers', performance.now(), await judge(whole([...changedSource, ...tests])));
    for (const { system } of overFixes.filter((result) => result.case === spec.id)) {
      const { changes } = applyPatch((await show(spec.id, system, { store })).submission, base, {
        strict: false,
        drops,
      });
      record(system, performance.now(), await judge([...changes, ...whole(tests)]));
    }
  });
}
printTable(rows);
