import jStat from 'jstat';

/** P(Z > z) for a standard normal Z. */
export function normalTail(z: number): number {
  // jstat's erfc is 1 - erf, which runs out of digits in the far tail. Laplace's continued fraction does not.
  if (z < 5) return jStat.erfc(z / Math.SQRT2) / 2;
  let fraction = z;
  for (let term = 20; term > 0; term--) fraction = z + term / fraction;
  return Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI) / fraction;
}

export function normalQuantile(p: number): number {
  return jStat.normal.inv(p, 0, 1);
}

/** P(|T| > |t|) for Student's T. */
export function studentTwoSided(t: number, degrees: number): number {
  return jStat.ibeta(degrees / (degrees + t * t), degrees / 2, 0.5);
}

export function studentQuantile(p: number, degrees: number): number {
  return jStat.studentt.inv(p, degrees);
}

/** P(X >= count) for a binomial X. Through the beta function, since jstat's binomial CDF is 0 in far tails. */
export function binomialTail(count: number, trials: number, chance: number): number {
  if (count <= 0) return 1;
  return count > trials ? 0 : jStat.ibeta(chance, count, trials - count + 1);
}

export function binomialMass(count: number, trials: number, chance: number): number {
  if (chance === 0 || chance === 1) return count === trials * chance ? 1 : 0;
  const failures = trials - count;
  return Math.exp(jStat.combinationln(trials, count) + count * Math.log(chance) + failures * Math.log1p(-chance));
}
