import { describe, expect, test } from 'vitest';
import { binaryAgreement, precision, recall } from '../../src/lib/stats/agreement.js';
import { confusionOf } from '../../src/lib/stats/confusion.js';
import { normalTail } from '../../src/lib/stats/distributions.js';
import { holm } from '../../src/lib/stats/holm.js';
import { cohensKappa } from '../../src/lib/stats/kappa.js';
import { mannWhitney } from '../../src/lib/stats/mann-whitney.js';
import { pairedDifference } from '../../src/lib/stats/paired-difference.js';
import { passAtK } from '../../src/lib/stats/pass-at-k.js';
import { exactMcNemar } from '../../src/lib/stats/sign-flip.js';
import { spearman } from '../../src/lib/stats/spearman.js';
import { welch } from '../../src/lib/stats/welch.js';
import * as reference from './reference-values.js';
import { times, wilson } from './simulation.js';

const OUTCOMES = ['correct', 'over-fix', 'ineffective'];

/** A published table does not say which case a row came from, so each row is its own cluster. */
const ratingsOf = (counts, view = (outcome) => outcome) =>
  counts.flatMap((row, truth) =>
    row.flatMap((count, predicted) =>
      times(count, () => [{ truth: view(OUTCOMES[truth]), predicted: view(OUTCOMES[predicted]) }]),
    ),
  );

/** To five significant digits, so that tiny p values are checked too. */
function expectClose(actual, expected) {
  if (typeof expected === 'number') {
    expect(actual).toBeTypeOf('number');
    expect(Math.abs(actual - expected), `${actual} for ${expected}`).toBeLessThanOrEqual(1e-5 * Math.abs(expected));
  } else if (expected === null || typeof expected === 'string') expect(actual).toBe(expected);
  else for (const key of Object.keys(expected)) expectClose(actual[key], expected[key]);
}

describe('"Fixing, Breaking, or Faking", Tables 3 and 5', () => {
  test.each([
    {
      judge: 'Haiku',
      counts: [
        [57, 16, 31],
        [0, 1, 7],
        [0, 3, 29],
      ],
      kappas: ['0.40', '0.41'],
      overFix: [1 / 20, 1 / 8],
    },
    {
      judge: 'GPT-5.2',
      counts: [
        [51, 24, 29],
        [0, 3, 5],
        [0, 3, 29],
      ],
      kappas: ['0.35', '0.45'],
      overFix: [3 / 30, 3 / 8],
    },
  ])('$judge', ({ counts, kappas, overFix }) => {
    const on = (view) => binaryAgreement(ratingsOf(counts, view));
    expect(on((outcome) => outcome === 'correct').kappa.value.toFixed(2)).toBe(kappas[0]);
    expect(on((outcome) => outcome !== 'ineffective').kappa.value.toFixed(2)).toBe(kappas[1]);
    const overFixes = on((outcome) => outcome === 'over-fix');
    expect([overFixes.precision.value, overFixes.recall.value]).toEqual(overFix);
  });

  test.each([
    [8, 112, '3.7', '13.5'],
    [23, 254, '6.1', '13.2'],
  ])('%i of %i gives %s to %s percent', (successes, samples, ...ends) => {
    const { low, high } = wilson(successes, samples);
    expect([low, high].map((end) => (100 * end).toFixed(1))).toEqual(ends);
  });
});

describe('SciPy, statsmodels and scikit-learn', () => {
  test.each(reference.WILSON)('Wilson, %i of %i', (successes, samples, low, high) => {
    expectClose(wilson(successes, samples), { low, high });
  });

  test.each(reference.PASS_AT_K)('pass@k, %i of %i, k = %i', (successes, samples, k, value) => {
    expectClose(passAtK([{ successes, samples }], k), { value });
  });

  test.each(reference.MCNEMAR)('McNemar, %i against %i', (wins, losses, p) => {
    expectClose(exactMcNemar(wins, losses), p);
  });

  test.each(reference.SIGN_FLIPS)('sign flips %#', ({ rows, p }) => {
    const pairs = rows.map(([a, n, b, m]) => ({ a: { successes: a, samples: n }, b: { successes: b, samples: m } }));
    expectClose(pairedDifference(pairs).test, { p, method: 'exact-permutation' });
  });

  test.each(reference.SPEARMAN)('Spearman %#', ({ x, y, ...expected }) => expectClose(spearman(x, y), expected));

  test.each(reference.GROUPS)('Welch and Mann-Whitney %#', ({ a, b, t, interval, rank }) => {
    expectClose(welch(a, b), { ...t, difference: interval });
    expectClose(mannWhitney(a, b), rank);
  });

  test.each(reference.NORMAL_TAIL)('the normal tail at %f', (z, p) => expectClose(normalTail(z), p));

  test('Holm', () => expectClose(holm(reference.HOLM.raw), reference.HOLM.adjusted));

  test('three labels', () => {
    const expected = reference.THREE_LABELS;
    const ratings = ratingsOf(expected.counts);
    expectClose(cohensKappa(ratings).value, expected.kappa);
    expectClose(
      OUTCOMES.map((label) => precision(ratings, label).value),
      expected.precision,
    );
    expectClose(
      OUTCOMES.map((label) => recall(ratings, label).value),
      expected.recall,
    );
    expect(confusionOf(ratings)).toEqual({
      labels: ['correct', 'ineffective', 'over-fix'],
      counts: [
        [57, 31, 16],
        [0, 29, 3],
        [0, 7, 1],
      ],
    });
  });
});
