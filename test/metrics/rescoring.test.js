import { expect, test } from 'vitest';
import { summariseScores } from '../../dist/features/report/analysis/score-summary.js';
import { withStudy } from '../../dist/features/report/analysis/study.js';
import { report, score } from '../../dist/index.js';
import { jsonLines } from '../support/shared-data.js';
import { workspace } from '../support/workspace.js';

const pairsOf = (count) =>
  Array.from({ length: count }, (_, n) => ({
    id: `c${n}`,
    language: 'c',
    before: `int f(int n) { return g(n + ${n}); }`,
    after: `int f(int n) { if (n > 9) return 0; return g(n + ${n}); }`,
  }));

/** Scores into one store, and resolves to all its summaries by system. */
function scorer(pairs) {
  const user = workspace();
  const store = user.path('store');
  user.write({ 'pairs.jsonl': jsonLines(pairs) });
  const scored = async (system, answers, options) => {
    user.write({ 'p.jsonl': jsonLines(answers.map(([id, text]) => ({ case: id, system, function: text }))) });
    await score(user.path('pairs.jsonl'), [user.path('p.jsonl')], { store, jobs: 1, ...options });
    const summaries = await withStudy({ store }, summariseScores);
    return Object.fromEntries(summaries.map((one) => [one.system, one]));
  };
  return Object.assign(scored, { store });
}

test('scoring some metrics keeps the others, of the system and of the baselines', async () => {
  const pairs = pairsOf(2);
  const scored = scorer(pairs);
  const lazy = pairs.map(({ id, before }) => [id, before]);
  const first = await scored('lazy', lazy);
  expect(first.lazy.noBetterThanNothing).toContain('codebleu');
  expect(await scored('lazy', lazy, { metrics: ['bleu'] })).toEqual(first);
  expect(await scored('other', lazy, { metrics: ['exact_match'] })).toMatchObject(first);
});

test('scores of another reading of the same reply are not mixed in', async () => {
  const [pair] = pairsOf(1);
  const scored = scorer([pair]);
  const reply = [[pair.id, `Fixed:\n\`\`\`c\n${pair.after}\n\`\`\``]];
  await scored('a', reply);
  const { a } = await scored('a', reply, { metrics: ['bleu'], verbatim: true });
  expect(Object.keys(a.perSample)).toEqual(['bleu']);
});

test('a mean over fewer cases is shown as such', async () => {
  const fixes = pairsOf(3).map(({ id, after }) => [id, after]);
  const scored = scorer(pairsOf(3));
  await scored('all', fixes);
  expect(await scored('one', fixes.slice(2))).toMatchObject({ all: { missing: 0 }, one: { missing: 2 } });
  expect((await report({ store: scored.store })).text).toMatch(/different cases.*one\slacks\s2\scases/s);
});

test('an interval does not depend on the order of the predictions', async () => {
  const pairs = pairsOf(260);
  const answers = pairs.map(({ id, before, after }, n) => [id, n % 3 ? before : after]);
  const intervalOf = async (rows) => (await scorer(pairs)('a', rows, { metrics: ['exact_match'] })).a.perSample;
  const fixesFirst = answers.toSorted(([, a], [, b]) => b.length - a.length);
  expect(await intervalOf(fixesFirst)).toEqual(await intervalOf(answers));
});
