import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { binaryAgreement, pabak } from '../../src/lib/stats/agreement.js';
import { clusteredBootstrap } from '../../src/lib/stats/bootstrap.js';
import { detectableDifference, detectableDifferenceFor } from '../../src/lib/stats/detectable-difference.js';
import { NO_ESTIMATE } from '../../src/lib/stats/estimate.js';
import { holm } from '../../src/lib/stats/holm.js';
import { cohensKappa } from '../../src/lib/stats/kappa.js';
import { mannWhitney } from '../../src/lib/stats/mann-whitney.js';
import { pairedDifference } from '../../src/lib/stats/paired-difference.js';
import { passAtK } from '../../src/lib/stats/pass-at-k.js';
import { clusteredRate, pooledRate } from '../../src/lib/stats/rate.js';
import { exactMcNemar } from '../../src/lib/stats/sign-flip.js';
import { spearman } from '../../src/lib/stats/spearman.js';
import { totalsOf } from '../../src/lib/stats/tally.js';
import { welch } from '../../src/lib/stats/welch.js';
import { times, wilson } from './simulation.js';

const of = (successes, samples = 1) => ({ successes, samples });
const pairs = (count, a, b) => times(count, () => ({ a, b }));
const ratio = ([top, bottom]) => top / bottom;

describe('rates', () => {
  test('one sample a case gives Wilson exactly', () => {
    for (let successes = 0; successes <= 37; successes++) {
      const tallies = times(37, (index) => of(Number(index < successes)));
      for (const estimate of [clusteredRate(tallies), pooledRate(tallies), passAtK(tallies, 1)]) {
        expect(estimate).toEqual(wilson(successes, 37));
      }
    }
  });

  test('where nothing varies, only the cases count', () => {
    expect(clusteredRate(times(12, () => of(0, 50)))).toEqual(wilson(0, 12));
    expect(clusteredRate(times(12, () => of(50, 50)))).toEqual(wilson(12, 12));
  });

  test('one success does not make a rate look lower than none', () => {
    const none = times(19, () => of(0, 10));
    expect(clusteredRate([...none, of(1, 10)]).high).toBeGreaterThan(0.8 * clusteredRate([...none, of(0, 10)]).high);
  });

  test('one case says little, however many samples it has', () => {
    const { low, high } = clusteredRate([of(500, 1000)]);
    expect(high - low).toBeGreaterThan(0.8);
  });

  test('cases weigh the same in one rate, samples in the other', () => {
    const tallies = [of(1, 1), of(0, 9), of(0, 0)];
    expect([clusteredRate(tallies).value, pooledRate(tallies).value]).toEqual([0.5, 0.1]);
    expect(totalsOf(tallies)).toEqual({ successes: 1, samples: 10, clusters: 2, solvedClusters: 1 });
  });

  test('pass@k is undefined when a case has too few samples', () => {
    expect(passAtK([of(1, 5), of(1, 2)], 3)).toEqual(NO_ESTIMATE);
  });
});

describe('paired differences', () => {
  test('systems that never disagree may still differ', () => {
    const { difference, test: result } = pairedDifference(pairs(16, of(1), of(1)));
    expect(difference).toEqual({ value: 0, low: expect.closeTo(-0.154, 3), high: expect.closeTo(0.154, 3) });
    expect(result).toEqual({ p: 1, method: 'exact-mcnemar' });
  });

  test('only common cases count', () => {
    const all = [...pairs(7, of(1), of(0)), ...pairs(2, of(0), of(1)), ...pairs(3, of(1), of(0, 0))];
    expect(pairedDifference(all)).toMatchObject({ clusters: 9, wins: 7, losses: 2, test: { p: exactMcNemar(7, 2) } });
  });

  test('beyond exact reach, draws agree with the exact test, and a bound takes over in the far tail', () => {
    // Two tiny differences cancel out: they leave the p value alone, but rule out a coarse grid.
    const tiny = [
      { a: of(1, 1_000_003), b: of(0) },
      { a: of(0), b: of(1, 1_000_003) },
    ];
    const run = (wins, seed) =>
      pairedDifference([...pairs(wins, of(1), of(0)), ...pairs(1000, of(0), of(1)), ...tiny], { seed }).test;
    expect(run(1100, 1)).toEqual({ p: expect.closeTo(exactMcNemar(1100, 1000), 2), method: 'monte-carlo-permutation' });
    expect(run(1100, 1)).toEqual(run(1100, 1));
    expect(run(1100, 1)).not.toEqual(run(1100, 2));
    expect(run(1400, 1).method).toBe('tail-bound');
    expect(run(1400, 1).p).toBeGreaterThan(exactMcNemar(1400, 1000));
    expect(run(1400, 1).p).toBeLessThan(1e-12);
  });

  test('five cases can detect nothing, and six only a rout', () => {
    expect(detectableDifferenceFor(5, 0)).toEqual({ difference: null, alpha: 0.05, power: 0.8 });
    expect(detectableDifferenceFor(6, 0).difference).toBeCloseTo(0.8 ** (1 / 6), 3);
    expect([8, 9].map((cases) => detectableDifferenceFor(cases, 0, { alpha: 0.005 }).difference)).toEqual([
      null,
      expect.any(Number),
    ]);
  });
});

describe('agreement', () => {
  test.each([1, 20])('four perfect cases of %i rows prove little', (rows) => {
    const clusters = times(4, (index) => times(rows, () => ({ truth: index < 2, predicted: index < 2 })));
    for (const estimate of Object.values(binaryAgreement(clusters))) {
      expect(estimate).toMatchObject({ value: 1, high: 1 });
      expect(estimate.low).toBeLessThan(0.4);
    }
  });

  test('constant raters', () => {
    const never = (truth) => [{ truth, predicted: false }];
    expect(binaryAgreement([never(false), never(false)])).toMatchObject({
      kappa: NO_ESTIMATE,
      pabak: { value: 1 },
      precision: NO_ESTIMATE,
      recall: NO_ESTIMATE,
    });
    expect(cohensKappa([never(true), never(false)]).value).toBe(0);
  });

  test('PABAK measures from the labels on offer', () => {
    const half = [[{ truth: 'a', predicted: 'a' }], [{ truth: 'a', predicted: 'b' }]];
    expect(pabak(half).value).toBe(0);
  });
});

test('what the data leave undefined is null', () => {
  for (const estimate of [clusteredRate([]), pooledRate([]), passAtK([], 2), cohensKappa([[]])]) {
    expect(estimate).toEqual(NO_ESTIMATE);
  }
  expect(pairedDifference([])).toMatchObject({ difference: NO_ESTIMATE, test: null });
  expect(clusteredBootstrap([[1, 0]], ratio)).toEqual(NO_ESTIMATE);
  expect(clusteredBootstrap([[1, 2]], ratio)).toEqual({ value: 0.5, low: null, high: null });
  expect(
    clusteredBootstrap(
      times(9, () => [0.1, 3]),
      ratio,
    ).low,
  ).toBeNull();
  expect(spearman([1, 1, 1], [1, 2, 3])).toBeNull();
  expect(spearman([1, 2], [2, 1])).toEqual({ rho: -1, p: null, exactP: 1 });
  expect(welch([0.1, 0.1, 0.1], [0.7, 0.7, 0.7])).toBeNull();
  expect(welch([1], [2, 3])).toBeNull();
  expect(mannWhitney([], [1])).toBeNull();
  expect(mannWhitney([1, 1], [1, 1]).p).toBe(1);
});

test.each([
  () => clusteredRate([of(3, 2)]),
  () => clusteredRate([of(Number.NaN, 2)]),
  () => passAtK([of(1, 2)], 0),
  () => spearman([1, 2], [1]),
  () => welch([1, Number.NaN], [1, 2]),
  () => holm([Number.NaN]),
  () => clusteredBootstrap([[1, 2], [1]], ratio),
  () => detectableDifferenceFor(10, 0.2, { alpha: 0 }),
])('impossible input is refused: %#', (call) => expect(call).toThrow(RangeError));

describe('any input gives finite, ordered figures that do not depend on its order', () => {
  const tally = fc.nat(12).chain((samples) => fc.nat(samples).map((successes) => of(successes, samples)));
  const score = fc.nat(6).map((tenths) => tenths / 10);
  const rating = fc.record({ truth: fc.boolean(), predicted: fc.boolean() });

  function expectSound(result) {
    if (typeof result === 'number') expect(Number.isFinite(result)).toBe(true);
    if (result === null || typeof result !== 'object') return;
    if (typeof result.low === 'number') expect(result.low <= result.value && result.value <= result.high).toBe(true);
    if (typeof result.p === 'number') expect(result.p >= 0 && result.p <= 1).toBe(true);
    Object.values(result).forEach(expectSound);
  }

  const column = (rows, index) => rows.map((row) => row[index]);
  const backwards = (items) =>
    (Array.isArray(items[0]) && items[0][0]?.truth !== undefined ? items.map(backwards) : items).toReversed();

  test.each([
    ['rates', tally, (all) => [clusteredRate(all), pooledRate(all), passAtK(all, 2)]],
    ['pairs', fc.record({ a: tally, b: tally }), (all) => [pairedDifference(all), detectableDifference(all)]],
    ['agreement', fc.array(rating, { maxLength: 5 }), (all) => binaryAgreement(all, { replicates: 200 })],
    ['the bootstrap', fc.tuple(score, score), (all) => clusteredBootstrap(all, ratio, { replicates: 200 })],
    [
      'two lists',
      fc.tuple(score, score),
      (all) => [spearman, welch, mannWhitney].map((compare) => compare(column(all, 0), column(all, 1))),
    ],
  ])('%s', (_, item, compute) => {
    const property = fc.property(fc.array(item, { maxLength: 25, size: 'max' }), (items) => {
      const result = compute(items);
      expectSound(result);
      expect(compute(backwards(items))).toEqual(result);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});
