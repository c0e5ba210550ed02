import { drawGamma, seededRandom } from '../../src/lib/stats/random.js';
import { wilsonAround } from '../../src/lib/stats/wilson.js';

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** The share of seeded runs in which each named interval holds its truth. Undefined intervals are not counted. */
export function coverage(runs, experiment) {
  const random = seededRandom(2024);
  const counts = {};
  for (let run = 0; run < runs; run++) {
    for (const [name, [{ low, high }, truth]] of Object.entries(experiment(random, run))) {
      counts[name] ??= { held: 0, defined: 0 };
      if (low === null) continue;
      counts[name].defined++;
      if (low <= truth && truth <= high) counts[name].held++;
    }
  }
  return Object.fromEntries(Object.entries(counts).map(([name, { held, defined }]) => [name, held / defined]));
}

/** A case's own chance of success: beta-distributed, so that two samples of the case have this correlation. */
export function drawChance(random, mean, correlation) {
  if (correlation === 0) return mean;
  const strength = 1 / correlation - 1;
  const success = drawGamma(random, mean * strength);
  return success / (success + drawGamma(random, (1 - mean) * strength));
}

export function drawTally(random, samples, chance) {
  return { successes: times(samples, () => random.uniform() < chance).filter(Boolean).length, samples };
}

export function drawTallies(random, { cases, samples, rate, correlation }) {
  return times(cases, () => drawTally(random, samples, drawChance(random, rate, correlation)));
}

export function truePassAtK({ rate, correlation }, k) {
  if (correlation === 0) return 1 - (1 - rate) ** k;
  const strength = 1 / correlation - 1;
  return 1 - times(k, (i) => ((1 - rate) * strength + i) / (strength + i)).reduce((a, b) => a * b);
}

/** On half of the cases the two systems share their luck; on the rest each has its own. */
export function drawPairs(random, { cases, samples, rates: [first, second], correlation }) {
  return times(cases, () => {
    const a = drawChance(random, first, correlation);
    const b = random.uniform() < 0.5 ? (a * second) / first : drawChance(random, second, correlation);
    return { a: drawTally(random, samples, a), b: drawTally(random, samples, b) };
  });
}

/** Both the truth and the judge's two error rates vary from case to case. */
export function drawRatings(random, { cases, samples, prevalence, sensitivity, falseAlarms, correlation }) {
  return times(cases, () => {
    const [positive, found, alarm] = [prevalence, sensitivity, falseAlarms].map((mean) =>
      drawChance(random, mean, correlation),
    );
    return times(samples, () => {
      const truth = random.uniform() < positive;
      return { truth, predicted: random.uniform() < (truth ? found : alarm) };
    });
  });
}

export function trueAgreement({ prevalence, sensitivity, falseAlarms }) {
  const hits = prevalence * sensitivity;
  const flagged = hits + (1 - prevalence) * falseAlarms;
  const agreed = hits + (1 - prevalence) * (1 - falseAlarms);
  const chance = prevalence * flagged + (1 - prevalence) * (1 - flagged);
  return {
    kappa: (agreed - chance) / (1 - chance),
    pabak: 2 * agreed - 1,
    precision: hits / flagged,
    recall: sensitivity,
  };
}

/** The interval of independent trials. */
export const wilson = (successes, samples) => wilsonAround(successes / samples, samples);
