import { describe, expect, test } from 'vitest';
import { binaryAgreement } from '../../src/lib/stats/agreement.js';
import { clusteredBootstrap } from '../../src/lib/stats/bootstrap.js';
import { detectableDifference, detectableDifferenceFor } from '../../src/lib/stats/detectable-difference.js';
import { cohensKappa } from '../../src/lib/stats/kappa.js';
import { pairedDifference } from '../../src/lib/stats/paired-difference.js';
import { passAtK } from '../../src/lib/stats/pass-at-k.js';
import { drawNormal, seededRandom } from '../../src/lib/stats/random.js';
import { clusteredRate, pooledRate } from '../../src/lib/stats/rate.js';
import { exactMcNemar } from '../../src/lib/stats/sign-flip.js';
import { totalsOf } from '../../src/lib/stats/tally.js';
import { welch } from '../../src/lib/stats/welch.js';
import {
  coverage,
  drawChance,
  drawPairs,
  drawRatings,
  drawTallies,
  drawTally,
  times,
  trueAgreement,
  truePassAtK,
  wilson,
} from './simulation.js';

// With COVERAGE_RUNS set, each simulation runs that often and prints its figures: the tables of docs/statistics.md.
const asked = Number(process.env.COVERAGE_RUNS);

function measure(setting, runs, experiment) {
  const shares = coverage(asked || runs, experiment);
  const figures = Object.entries(shares).map(([name, share]) => `${name} ${(100 * share).toFixed(1)}`);
  if (asked) process.stdout.write(`${JSON.stringify(setting)} ${figures.join(', ')}\n`);
  return shares;
}

/** A handful of cases has few possible outcomes, so coverage moves in steps: even Wilson gives 91% on 10 trials at 0.95. */
const FEW = [0.89, 1];
/** Where events are rare, an interval may be cautious, but not bold. */
const CAUTIOUS = [0.92, 1];

function expectAbout95(shares, [least, most] = [0.92, 0.98]) {
  for (const [name, share] of Object.entries(shares)) {
    expect(share, name).toBeGreaterThanOrEqual(least);
    expect(share, name).toBeLessThanOrEqual(most);
  }
}

const mean = ([total, count]) => total / count;
const sumsOf = (tallies) => tallies.map(({ successes, samples }) => [successes, samples]);

describe('rates', () => {
  test.each([
    { cases: 100, samples: 1, rate: 0.3, correlation: 0 },
    { cases: 100, samples: 10, rate: 0.3, correlation: 0 },
    { cases: 100, samples: 10, rate: 0.3, correlation: 0.5 },
    { cases: 16, samples: 5, rate: 0.5, correlation: 0.5 },
    { cases: 16, samples: 5, rate: 0.5, correlation: 0, allowed: CAUTIOUS },
    { cases: 16, samples: 10, rate: 0.05, correlation: 0.5, allowed: CAUTIOUS },
    { cases: 5, samples: 10, rate: 0.3, correlation: 0.5, allowed: CAUTIOUS },
    { cases: 2, samples: 10, rate: 0.3, correlation: 0.8, allowed: FEW },
  ])('$cases cases of $samples at $rate, correlation $correlation', ({ allowed, ...setting }) => {
    const k = Math.min(3, setting.samples);
    const { naive, bootstrap, ...ours } = measure(setting, 1000, (random, seed) => {
      const tallies = drawTallies(random, setting);
      const { successes, samples } = totalsOf(tallies);
      return {
        rate: [clusteredRate(tallies), setting.rate],
        passAtK: [passAtK(tallies, k), truePassAtK(setting, k)],
        naive: [wilson(successes, samples), setting.rate],
        ...(asked && { bootstrap: [clusteredBootstrap(sumsOf(tallies), mean, { seed }), setting.rate] }),
      };
    });
    expectAbout95(ours, allowed);
    if (setting.correlation > 0) expect(naive).toBeLessThan(0.85);
  });

  test('cases of unequal size', () => {
    const shares = measure('1 to 12 samples', 1000, (random) => {
      const tallies = times(30, (index) => drawTally(random, 1 + (index % 12), drawChance(random, 0.3, 0.4)));
      return { rate: [clusteredRate(tallies), 0.3], pooled: [pooledRate(tallies), 0.3] };
    });
    expectAbout95(shares);
  });
});

describe('the bootstrap', () => {
  test.each([
    { cases: 16, samples: 5, rate: 0.4, correlation: 0.5 },
    { cases: 1500, samples: 2, rate: 0.4, correlation: 0.5 },
  ])('$cases cases', (setting) => {
    const shares = measure(setting, 400, (random, seed) => ({
      bootstrap: [clusteredBootstrap(sumsOf(drawTallies(random, setting)), mean, { seed, replicates: 400 }), 0.4],
    }));
    expectAbout95(shares);
  });
});

describe('paired differences', () => {
  test.each([
    { cases: 100, samples: 1, rates: [0.4, 0.3], correlation: 0.5 },
    { cases: 100, samples: 10, rates: [0.4, 0.3], correlation: 0.5 },
    { cases: 16, samples: 1, rates: [0.6, 0.3], correlation: 0.5 },
    { cases: 16, samples: 5, rates: [0.6, 0.3], correlation: 0.5 },
    { cases: 16, samples: 1, rates: [0.06, 0.02], correlation: 0.5, allowed: CAUTIOUS },
    { cases: 5, samples: 10, rates: [0.6, 0.3], correlation: 0.5, allowed: CAUTIOUS },
  ])('$cases cases of $samples at $rates', ({ allowed, ...setting }) => {
    const shares = measure(setting, 1000, (random) => ({
      difference: [pairedDifference(drawPairs(random, setting)).difference, setting.rates[0] - setting.rates[1]],
    }));
    expectAbout95(shares, allowed);
  });

  test.each([1, 5])('equal systems with %i samples a case are rarely told apart', (samples) => {
    const random = seededRandom(3);
    const setting = { cases: 40, samples, rates: [0.4, 0.4], correlation: 0.5 };
    const pValues = times(2000, () => pairedDifference(drawPairs(random, setting)).test.p);
    expect(pValues.filter((p) => p <= 0.05).length / 2000).toBeLessThan(0.055);
  });

  test.each([
    [16, 0],
    [100, 0.3],
    [600, 0.3],
  ])('%i cases that disagree at %f find the detectable difference four times in five', (cases, disagreement) => {
    const random = seededRandom(4);
    const { difference } = detectableDifferenceFor(cases, disagreement);
    const share = Math.max(disagreement, difference);
    const found = times(2000, () => {
      const count = drawTally(random, cases, share).successes;
      const wins = drawTally(random, count, (1 + difference / share) / 2).successes;
      return exactMcNemar(wins, count - wins) <= 0.05;
    });
    expect(Math.abs(found.filter(Boolean).length / 2000 - 0.8)).toBeLessThan(0.03);
  });

  test('the detectable difference also holds, roughly, with several samples a case', () => {
    const random = seededRandom(5);
    const draw = (gap) => drawPairs(random, { cases: 100, samples: 5, rates: [0.5, 0.5 - gap], correlation: 0.5 });
    const found = times(500, () => pairedDifference(draw(detectableDifference(draw(0.1)).difference)).test.p <= 0.05);
    expect(Math.abs(found.filter(Boolean).length / 500 - 0.82)).toBeLessThan(0.07);
  });
});

describe('agreement', () => {
  const common = { prevalence: 0.6, sensitivity: 0.7, falseAlarms: 0.15 };
  const rare = { prevalence: 0.06, sensitivity: 0.3, falseAlarms: 0.15 };
  const nearPerfect = { prevalence: 0.5, sensitivity: 0.95, falseAlarms: 0.05 };

  test.each([
    { cases: 100, samples: 1, correlation: 0, ...common },
    { cases: 100, samples: 8, correlation: 0.4, ...common },
    { cases: 18, samples: 8, correlation: 0.4, ...common, allowed: CAUTIOUS },
    { cases: 18, samples: 8, correlation: 0.4, ...rare, allowed: CAUTIOUS },
    { cases: 10, samples: 1, correlation: 0, ...nearPerfect, allowed: FEW },
    { cases: 6, samples: 8, correlation: 0.4, ...nearPerfect, allowed: CAUTIOUS },
  ])('$cases cases of $samples at prevalence $prevalence', ({ allowed, ...setting }) => {
    const truths = trueAgreement(setting);
    const { naiveKappa, ...ours } = measure(setting, 600, (random, seed) => {
      const clusters = drawRatings(random, setting);
      const options = { seed, replicates: asked ? 4000 : 500 };
      const estimates = Object.entries(binaryAgreement(clusters, options));
      const unclustered = clusters.flat().map((rating) => [rating]);
      return {
        ...Object.fromEntries(estimates.map(([name, estimate]) => [name, [estimate, truths[name]]])),
        naiveKappa: [cohensKappa(unclustered, options), truths.kappa],
      };
    });
    expectAbout95(ours, allowed);
    if (setting.correlation > 0 && setting.prevalence === common.prevalence) expect(naiveKappa).toBeLessThan(0.88);
  });

  test('kappa over four labels', () => {
    // A judge that copies the truth half of the time, and else guesses like the truth, has a kappa of one half.
    const shares = measure('four labels', 400, (random, seed) => {
      const label = () => 'aaaabbbccd'[Math.floor(10 * random.uniform())];
      const clusters = times(40, () => {
        const care = drawChance(random, 0.5, 0.4);
        return times(6, label).map((truth) => ({ truth, predicted: random.uniform() < care ? truth : label() }));
      });
      return { kappa: [cohensKappa(clusters, { seed, replicates: asked ? 4000 : 500 }), 0.5] };
    });
    expectAbout95(shares);
  });
});

test("Welch's interval, for four values a group with unequal spread", () => {
  const shares = measure('four a group', 2000, (random) => {
    const wide = times(4, () => 1 + 3 * drawNormal(random));
    const narrow = times(4, () => drawNormal(random));
    return { welch: [welch(wide, narrow).difference, 1] };
  });
  expectAbout95(shares);
});
