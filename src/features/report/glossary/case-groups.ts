/** Each case is in one of these. */
export const CASE_GROUPS = {
  unfixed: 'fixed by no system',
  'fixed-by-some': 'fixed by some systems',
  'fixed-by-all': 'fixed by every system',
  unanswered: 'answered by no system',
  'other-base': 'all patches are for another version',
  unscored: 'no patch could be graded',
  'poc-only': 'PoC only, so not in the rates',
} as const;

export type CaseGroup = keyof typeof CASE_GROUPS;

/** As a filter: every group but `poc-only`. */
export const RATED = 'rated';
