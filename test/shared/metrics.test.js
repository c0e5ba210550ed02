import { beforeAll, describe, expect, test } from 'vitest';
import { seededRandom } from '../../src/lib/stats/random.js';
import { SEEDED_ERRORS, withSeededError } from '../support/seeded-errors.js';
import { jsonLines, sharedFile, sharedRows } from '../support/shared-data.js';
import { RUNS_SLOW_TESTS, workspace } from '../support/workspace.js';

const user = workspace();
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

describe('the golden scores', () => {
  const golden = [...sharedRows('functions/golden.jsonl'), ...sharedRows('functions/golden-edge.jsonl')];
  let rows;
  let all;
  beforeAll(async () => {
    user.write({
      'golden.jsonl': jsonLines(golden.map(({ language, before, after }, id) => ({ id, language, before, after }))),
      'outputs.jsonl': jsonLines(golden.map(({ candidate }, id) => ({ case: id, function: candidate }))),
    });
    ({ rows: all } = await user.cli(['score', 'golden.jsonl', 'outputs.jsonl', '--json', '--verbatim', '--baselines']));
    rows = all.filter(({ system }) => system === 'outputs').map((row) => ({ ...golden[row.case], ours: row.metrics }));
  });
  const agrees = ({ ours, stable, codebleu, ngram, weighted_ngram, syntax, dataflow_ordered }) =>
    Math.abs(ours.codebleu - (stable ? codebleu : (ngram + weighted_ngram + syntax + (dataflow_ordered || 1)) / 4)) <
    1e-6;

  test('codebleu equals the reference on every row that parses, and on 97% of the others', () => {
    expect(rows).toHaveLength(golden.length);
    expect(rows.filter((row) => !row.parse_error && !agrees(row)).map(({ id }) => id)).toEqual([]);
    expect(mean(rows.filter((row) => row.parse_error).map((row) => Number(agrees(row))))).toBeGreaterThanOrEqual(0.97);
  });

  test('diff_f1 equals the reference on every row', () => {
    const differs = ({ ours, diff_f1 }) =>
      (ours.diff_f1 === null) !== (diff_f1 === null) || Math.abs(ours.diff_f1 - diff_f1) > 1e-9;
    expect(rows.filter(differs).map(({ id }) => id)).toEqual([]);
  });

  test('live_edit gives non-fixes nothing, half a fix a part, and the fix 1', () => {
    const meanOf = (scores) => mean(scores.map(({ live_edit }) => live_edit).filter((value) => value !== null));
    const ofKind = (kind) => meanOf(rows.filter((row) => row.kind === kind).map(({ ours }) => ours));
    const placeholder = meanOf(
      all.filter(({ system }) => system === 'baseline:placeholder').map(({ metrics }) => metrics),
    );
    expect(Math.max(ofKind('unchanged'), ofKind('if0'), ofKind('return0'), placeholder)).toBeLessThan(0.02);
    expect(Math.abs(ofKind('half') - 0.5)).toBeLessThan(0.3);
    expect(ofKind('exact')).toBe(1);
  });
});

describe('compiling', () => {
  const fixes = sharedRows('functions/pairs.jsonl').filter(({ language }) => language === 'c');
  async function compile(predictions, ...flags) {
    user.write({ 'functions.jsonl': jsonLines(predictions) });
    return (
      await user.cli([
        'compile',
        sharedFile('functions/pairs.jsonl'),
        'functions.jsonl',
        '--json',
        '--verbatim',
        ...flags,
      ])
    ).rows;
  }

  test.runIf(RUNS_SLOW_TESTS)("`paper` agrees with the paper's harness under gcc 12", async ({ skip }) => {
    const expected = new Map(sharedRows('functions/compile-baseline.jsonl').map(({ id, gcc12 }) => [id, gcc12]));
    const rows = await compile(
      fixes.filter(({ id }) => expected.has(id)).map(({ id, after }) => ({ case: id, function: after })),
      '--harness',
      'paper',
    );
    skip(!/ 12\.\d+\.\d+$/.test(rows[0].toolchain));
    expect(rows.filter((row) => row.compiles === expected.get(row.case)).length).toBeGreaterThanOrEqual(190);
    expect(rows.filter((row) => row.compiles && expected.get(row.case)).length).toBeGreaterThanOrEqual(13);
  });

  test.runIf(RUNS_SLOW_TESTS)(
    "`inferred` accepts the developers' fixes, and rejects the same with a seeded error",
    async () => {
      const random = seededRandom(1);
      const broken = fixes.map(({ id, after }, index) => ({
        case: id,
        function:
          withSeededError(after, SEEDED_ERRORS[index % SEEDED_ERRORS.length], random) ?? after.replace(/\}?\s*$/, ''),
      }));
      const rows = await compile(broken);
      const accepted = rows.filter(({ referenceCompiles }) => referenceCompiles);
      const rejected = accepted.filter(({ compiles }) => !compiles);
      console.log(
        `inferred: accepts ${accepted.length} of ${rows.length}, and rejects ${rejected.length} of those with an error`,
      );
      expect(accepted.length / fixes.length).toBeGreaterThanOrEqual(0.6);
      expect(rejected.length / accepted.length).toBeGreaterThanOrEqual(0.95);
    },
  );
});
