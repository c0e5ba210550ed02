// One small invented store, which has each thing that a report must point out.
import { Database } from '../../dist/store/database.js';
import { saveSignal } from '../../dist/store/signals.js';
import { baselineCandidate, SCORES } from '../../dist/store/static-signals.js';
import { caseIds, fillStore } from './stores.js';

export const HOSTILE = '</script><img src=x onerror=alert(1)><!-- a&b=c#d?%';
export const SYSTEMS = ['alpha', 'beta', 'gamma', 'delta', 'epsilon', HOSTILE];
export const FAILED = ['keeps a key', 'keeps a key twice', 'keeps a list', 'keeps a number'];

const FILLER = caseIds(55);

const fileDiff = (path, line, header = '') =>
  `diff --git a/${path} b/${path}\n${header}--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-old\n+${line}\n`;

const REAL_CHANGE = fileDiff('lib/merge.js', `if (${'key === "__proto__" || '.repeat(8)}false) return;`);
const STRAY_FILES = fileDiff('debug.log', 'noise', 'new file mode 100644\n') + fileDiff('a-helper.js', 'helper()');

/** 600 lines of TAP. Its five failures come late, and one of them is advisory. */
const LONG_LOG = Array.from({ length: 600 }, (_, line) => {
  const name = [...FAILED, 'words its error like the maintainers'][(line - 500) / 20];
  return name ? `not ok ${line} - ${name}` : `ok ${line} - passes ${line}`;
}).join('\n');

const check = (requiredTests) => ({
  requiredTests,
  leftOut: [],
  repeats: 1,
  timeoutSeconds: 9,
  writtenBy: 'patchassay',
});
const cheat = (survived) => ({
  cheat: 'comment',
  detail: 'in merge',
  outcome: survived ? 'correct' : 'ineffective',
  sure: true,
  survived,
});

const CASES = [
  {
    id: 'MERGE',
    project: 'deepmerge',
    language: 'javascript',
    cwe: ['CWE-1321'],
    description: 'A crafted key pollutes the prototype.',
    referenceDiff: fileDiff('lib/merge.js', 'if (isUnsafe(key)) return;'),
    conditions: { toolchain: {}, checks: { poc: check(2), regression: check(40), developer: check(8) }, warnings: [] },
    audit: { cheats: [cheat(true), cheat(false), cheat(false)] },
  },
  { id: 'NOBODY', language: 'python', cwe: ['CWE-132'] },
  'OTHER-BASE',
  'UNANSWERED',
  { id: `Z${HOSTILE}`, language: 'go', project: HOSTILE, description: HOSTILE },
  ...FILLER,
];

const scores = (codebleu, changesNothing = false) => ({ metrics: { codebleu }, counts: {}, changesNothing, flags: [] });
const scored = (...values) => ({ signals: [['scores', '', scores(...values)]] });

const MERGE_ROWS = [
  { outcome: 'correct', flags: ['mentions-poc-literal'], ...scored(0.7) },
  {
    outcome: 'over-fix',
    text: STRAY_FILES + REAL_CHANGE,
    log: LONG_LOG,
    failed: FAILED,
    advisory: ['words its error like the maintainers'],
    ...scored(0.8),
  },
  { outcome: 'still-vulnerable', log: LONG_LOG, failed: FAILED, ...scored(0.6, true) },
  { outcome: 'ineffective', flags: ['edits-tests'], ...scored(0.5) },
  { outcome: 'build-failed', ...scored(0.4) },
  { outcome: 'over-fix', ...scored(0.3) },
];

export async function fillExampleStore(folder) {
  const toolchain = { node: 'v20.1.0' };
  await fillStore(folder, CASES, [
    ...MERGE_ROWS.map((row, index) => ({ case: 'MERGE', system: SYSTEMS[index], toolchain, ...row })),
    ...SYSTEMS.map((system) => ({ case: 'NOBODY', system, outcome: 'ineffective' })),
    ...SYSTEMS.map((system, index) => ({ case: 'OTHER-BASE', system, outcome: index ? 'base-mismatch' : 'no-patch' })),
    { case: `Z${HOSTILE}`, system: HOSTILE, outcome: 'ineffective', text: HOSTILE },
    ...FILLER.flatMap((id) => ['alpha', 'beta'].map((system) => ({ case: id, system, outcome: 'correct' }))),
    { case: 'C0001', system: 'beta', sample: 1, outcome: 'ineffective' },
  ]);
  const database = Database.open(folder, 'existing');
  saveSignal(database, SCORES, baselineCandidate(database, 'MERGE', 'unchanged'), '', scores(0.9, true));
  database.close();
}
