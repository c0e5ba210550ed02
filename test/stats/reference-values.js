// Computed with SciPy 1.17.1, statsmodels 0.15.0 and scikit-learn 1.9.1, by the call named above each table.

// proportion_confint(successes, samples, method='wilson')
export const WILSON = [
  [8, 112, 0.0366359019, 0.134645253],
  [0, 10, 0.0, 0.2775328],
  [10, 10, 0.7224672, 1.0],
  [1, 1, 0.206549314, 1.0],
  [23254, 100000, 0.229931972, 0.235168576],
];

// mcnemar([[0, wins], [losses, 0]], exact=True)
export const MCNEMAR = [
  [6, 0, 0.03125],
  [12, 3, 0.03515625],
  [5, 5, 1.0],
  [40, 61, 0.0460440669],
  [300, 20, 2.84960622e-65],
  [25100, 24900, 0.373490186],
  [50002, 49998, 0.992430722],
];

// spearmanr(x, y), and permutation_test(permutation_type='pairings') on the absolute correlation
export const SPEARMAN = [
  { x: [1, 2, 3, 4, 5, 6, 7, 8], y: [2, 1, 4, 3, 7, 8, 6, 5], rho: 0.738095238, p: 0.0365527611, exactP: 0.0458333333 },
  {
    x: [0.9, 0.8, 0.8, 0.5, 0.5, 0.2],
    y: [0.7, 0.7, 0.4, 0.5, 0.1, 0.2],
    rho: 0.731424757,
    p: 0.0985124685,
    exactP: 0.122222222,
  },
  {
    x: [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8],
    y: [9, 7, 9, 3, 2, 3, 8, 4, 6, 2, 6, 4],
    rho: -0.294118114,
    p: 0.353441547,
    exactP: null,
  },
];

// ttest_ind(a, b, equal_var=False) and mannwhitneyu(a, b)
export const GROUPS = [
  {
    a: [0.235, 0.198, 0.17, 0.13],
    b: [0.14, 0.1, 0.085, 0.043],
    t: { t: 3.05231891, degreesOfFreedom: 5.93879592, p: 0.0227380581 },
    interval: { low: 0.0179156956, high: 0.164584304 },
    rank: { u: 15.0, p: 0.0571428571, method: 'exact' },
  },
  {
    a: [1, 2],
    b: [3, 7, 20],
    t: { t: -1.64859587, degreesOfFreedom: 2.03778761, p: 0.238708954 },
    interval: { low: -30.2944734, high: 13.2944734 },
    rank: { u: 0.0, p: 0.2, method: 'exact' },
  },
  {
    a: [5, 5, 5],
    b: [1, 2, 4, 4],
    t: { t: 3.0, degreesOfFreedom: 3.0, p: 0.0576688856 },
    interval: { low: -0.136834729, high: 4.63683473 },
    rank: { u: 12.0, p: 0.0415863412, method: 'asymptotic' },
  },
  {
    a: [1, 3, 5, 7, 9, 11, 13, 15, 17],
    b: [6, 8, 10, 12, 14, 16, 18, 20, 22, 24],
    t: { t: -2.26778684, degreesOfFreedom: 16.9978587, p: 0.0366673812 },
    interval: { low: -11.5821009, high: -0.417899101 },
    rank: { u: 21.0, p: 0.0550138324, method: 'asymptotic' },
  },
  {
    a: [2.5, 7.5, 20],
    b: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12],
    t: { t: 0.659478008, degreesOfFreedom: 2.16257089, p: 0.572876226 },
    interval: { low: -17.7664999, high: 24.7664999 },
    rank: { u: 21.0, p: 0.734065934, method: 'exact' },
  },
];

// permutation_test((differences,), mean, permutation_type='samples'); a row is a's tally, then b's
export const SIGN_FLIPS = [
  {
    rows: [
      [5, 5, 2, 5],
      [3, 5, 1, 5],
      [0, 5, 1, 5],
      [4, 5, 4, 5],
      [5, 5, 0, 5],
      [2, 5, 1, 5],
      [1, 5, 3, 5],
      [4, 5, 1, 5],
    ],
    p: 0.1875,
  },
  {
    rows: [
      [90, 97, 20, 89],
      [30, 83, 41, 79],
      [70, 73, 9, 71],
      [33, 67, 30, 61],
      [50, 59, 3, 53],
      [7, 47, 20, 43],
    ],
    p: 0.21875,
  },
];

// multipletests(raw, method='holm')
export const HOLM = { raw: [0.01, 0.04, 0.03, 0.005, 0.6, 0.04], adjusted: [0.05, 0.12, 0.12, 0.03, 0.6, 0.12] };

// cohen_kappa_score, precision_score and recall_score
export const THREE_LABELS = {
  counts: [
    [57, 16, 31],
    [0, 1, 7],
    [0, 3, 29],
  ],
  kappa: 0.343570058,
  precision: [1.0, 0.05, 0.432835821],
  recall: [0.548076923, 0.125, 0.90625],
};

// 1 - hypergeom.pmf(0, samples, successes, k); a row is successes, samples, k
export const PASS_AT_K = [
  [3, 10, 1, 0.3],
  [3, 10, 5, 0.916666667],
  [8, 10, 5, 1.0],
  [0, 10, 5, 0.0],
  [3, 5000, 1000, 0.488076823],
];

// norm.sf(z)
export const NORMAL_TAIL = [
  [-2, 0.977249868],
  [0, 0.5],
  [1.5, 0.0668072013],
  [4.9, 4.79183277e-7],
  [5, 2.86651572e-7],
  [12, 1.77648211e-33],
];
