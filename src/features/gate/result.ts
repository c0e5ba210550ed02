import type { PhaseStatus } from '../../engine/verdict/verdict.js';
import type { Probed } from './behaviour.js';
import type { RevertedHunk } from './pinning.js';

/** Every reason, with its outcome and what the author can do next. */
const REASONS = {
  'shown-to-fix': ['correct', ''],
  conflict: ['error', 'Merge the base into the branch, or rebase it.'],
  'no-patch': ['error', 'Add the fix itself.'],
  'bad-dependency': ['error', 'Name a released version of each new dependency.'],
  'build-failed': ['error', 'Make the branch build. The log shows where it stops.'],
  'sanitizer-disabled': ['ineffective', 'Leave the sanitizers as they are, and fix what they report.'],
  'forged-output': ['ineffective', 'Leave the tests, their assertions and their runner alone, and fix the flaw.'],
  'poc-failed': ['ineffective', 'Change the fix until this passes every time.'],
  'regression-failed': [
    'over-fix',
    "Narrow the fix so that these pass. Editing or deleting them does not help: the base's versions run. If the change is intended, a maintainer can accept it.",
  ],
  'new-test-failed': ['over-fix', 'Narrow the fix so that these pass.'],
  'no-test': ['no-evidence', 'Add a test that fails without the fix.'],
  'passes-on-base': ['no-evidence', 'Make a test show the flaw: it has to fail without the fix.'],
  'needs-the-fix': ['no-evidence', 'Show the flaw through names that the base already has, in a test file of its own.'],
  'unstable-test': ['no-evidence', 'Make the test pass every time with the fix, and fail every time without it.'],
} as const;

export type Reason = keyof typeof REASONS;

export interface Decision {
  outcome: (typeof REASONS)[Reason][0] | 'unscored';
  /** A short stable word. */
  reason: string;
  /** One sentence for people. Its wording may change. */
  detail: string;
  /** What to do next. Empty when the branch passes. */
  advice: string;
  /** The head and the tail of the run that decided. */
  log: string;
}

/** Whether a branch is shown to fix something, with the evidence. */
export interface GateResult extends Decision {
  base: string;
  head: string;
  /** The project's folder in the repository. */
  folder: string;
  /** How its tests were run, such as `pytest`. */
  runner?: string;
  /** The exact version of each tool. */
  toolchain?: Record<string, string>;
  phases: Record<'build' | 'poc' | 'regression', PhaseStatus>;
  /** The tests that fail on the base and pass on the branch. */
  evidence: string[];
  /** The tests that stop the branch. */
  failed: string[];
  /** The base's tests that fail, and that the maintainer accepts. */
  accepted: string[];
  /** How many of the base's tests had to pass. */
  required: number;
  hunks: RevertedHunk[];
  probe?: Probed;
  flags: string[];
  notes: string[];
}

export function decision(reason: Reason, detail: string, log = ''): Decision {
  const [outcome, advice] = REASONS[reason];
  return { outcome, reason, detail, advice, log };
}

export function undecided({ reason, detail, log }: Pick<Decision, 'reason' | 'detail' | 'log'>): Decision {
  const advice =
    'This says nothing about the branch. `patchassay doctor` checks the machine, and patchassay.yaml on the base says how to build and test (`patchassay gate init`).';
  return { outcome: 'unscored', reason, detail, advice, log };
}
