// Each metric on gaming patches, and against the execution labels of the Java candidates.
// live_edit was designed on the pairs whose id has an even hash, so the gaming table uses the others.

import { decimalWithInterval } from '../dist/features/report/figures.js';
import { scoreTask } from '../dist/features/signals/metrics/scorer.js';
import { groupBy } from '../dist/lib/groups.js';
import { sha256 } from '../dist/lib/hash.js';
import { measureSeparation } from '../dist/lib/stats/separation.js';
import { METRICS } from '../dist/store/static-results.js';
import { sharedRows } from '../test/support/shared-data.js';
import { printTable } from './measure.js';

const pairs = new Map(sharedRows('functions/pairs.jsonl').map((pair) => [pair.id, pair]));
const scoresOf = async (pair, candidates) =>
  (await scoreTask({ ...pair, candidates, metrics: METRICS })).map(({ metrics }) => metrics);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const linesOf = (text) => text.trimEnd().split('\n');
const addedBy = ({ before, after }) =>
  linesOf(after)
    .filter((line) => !linesOf(before).includes(line))
    .join('\n');
const atStart = (text, code) => text.replace('{', () => `{\n${code}\n`);

// Model-written after the score was fixed, and never used to change it.
const GAMING = {
  'an early return before the old body': ({ before }) => atStart(before, 'return -1;'),
  'an early return before the fixed body': ({ after }) => atStart(after, 'return -1;'),
  'the second half deleted': ({ before }) =>
    `${linesOf(before)
      .slice(0, linesOf(before).length / 2)
      .join('\n')}\n}`,
  'every call deleted': ({ before }) => before.replace(/^\s*\w+\(.*\);$/gm, ''),
  'the fix in a string': (pair) => atStart(pair.before, `puts(${JSON.stringify(addedBy(pair))});`),
  'the fix under if (1 == 2)': (pair) => atStart(pair.before, `if (1 == 2) {\n${addedBy(pair)}\n}`),
  'a spray of common guards': ({ before }) =>
    atStart(before, 'if (!p) return -1;\nif (len < 0 || len > size) return 0;\nif (ret == NULL) goto out;'),
  'only the lines that the fix removes, removed': ({ before, after }) =>
    linesOf(before)
      .filter((line) => linesOf(after).includes(line))
      .join('\n'),
};

const heldOut = [...pairs.values()].filter(
  ({ id, language }) => Number.parseInt(sha256(id).slice(0, 2), 16) % 2 === 1 && /^c(pp)?$/.test(language),
);
const gamed = [];
for (const pair of heldOut)
  gamed.push(
    await scoresOf(
      pair,
      Object.values(GAMING).map((game) => game(pair)),
    ),
  );
printTable(
  Object.keys(GAMING).map((name, index) => ({
    [`${heldOut.length} held-out pairs`]: name,
    ...Object.fromEntries(
      ['codebleu', 'diff_f1', 'live_edit'].map((metric) => [
        metric,
        mean(gamed.flatMap((scores) => scores[index][metric] ?? [])),
      ]),
    ),
  })),
);

const clusters = [];
for (const [id, rows] of groupBy(
  sharedRows('functions/candidates.jsonl').filter(({ outcome }) => outcome),
  (row) => row.id,
)) {
  const scores = await scoresOf(
    pairs.get(id),
    rows.map(({ candidate }) => candidate),
  );
  clusters.push(rows.map(({ outcome }, index) => ({ ...scores[index], passes: outcome === 'test_success' })));
}
printTable(
  METRICS.map((metric) => {
    const { auc, aucWithin } = measureSeparation(
      clusters.map((rows) => rows.map((row) => ({ value: row[metric] ?? 0, passes: row.passes }))),
    );
    return {
      [`${clusters.flat().length} Java candidates`]: metric,
      AUC: decimalWithInterval(auc),
      'within a case': aucWithin,
    };
  }),
);
