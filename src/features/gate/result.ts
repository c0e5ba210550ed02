import type { PhaseStatus } from '../../engine/verdict/verdict.js';
import type { Probed } from './behaviour.js';
import type { ChangedExpectations } from './changed-expectations.js';
import type { DraftedTest } from './drafted-test.js';
import type { RevertedHunk } from './pinning.js';

/** Every reason, with its outcome and what the author can do next. */
const REASONS = {
  'shown-to-fix': ['correct', ''],
  'shown-by-undoing': ['correct', ''],
  'breaks-nothing': ['no-regression', ''],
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
  'no-test': [
    'no-evidence',
    'Add a test that fails without the fix, or let --model draft one. --breaks-nothing asks for no such test.',
  ],
  'passes-on-base': [
    'no-evidence',
    'Make a test show the flaw: it has to fail without the fix. --breaks-nothing asks for no such test.',
  ],
  'needs-the-fix': ['no-evidence', 'Show the flaw through names that the base already has, in a test file of its own.'],
  'unstable-test': ['no-evidence', 'Make the test pass every time with the fix, and fail every time without it.'],
} as const;

const BUILD_SETTINGS = '`build_options` adds an option to the build, and `build` replaces it.';

/** For each way in which there can be no verdict, what mends it. A name in backticks is a setting. */
const REMEDIES: Readonly<Record<string, string>> = {
  'unknown-project': '`test` and `build` say how to test it, and --dir names another folder.',
  'install-failed': '`toolchain` chooses the version of a tool, and `packages` installs through this machine.',
  'fetch-failed': 'Check the network and the mirrors of the package client. `toolchain` chooses its version.',
  'setup-failed': 'Install what the message misses. `setup` replaces that step, and `build_options` adds to it.',
  'base-does-not-build': `Install what the message misses. ${BUILD_SETTINGS}`,
  'base-tests-fail': '`packages` adds what the tests import, `test` replaces their command, and `timeout` limits it.',
  'poc-does-not-run': '`packages` adds what it imports, and `setup` prepares what else it needs.',
  'needs-its-settings': 'Merge the change to how the project is built or tested first, in a branch of its own.',
  'needs-network': 'Give the test a server on loopback, or let `setup` fetch what it needs.',
  'witness-failed': "One of the base's tests fails now and then. `accept` excuses it.",
  deadline:
    'A second run reuses what was installed, and the controls if they were complete. `test` can run fewer tests.',
};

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
  /** The few lines of it that say why. */
  excerpt?: string;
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
  /** The project's tests that did not run or did not count, in a few words for each kind. */
  notRun: string[];
  /** The failed tests that the branch rewrites to suit the fix. */
  changedExpectations?: ChangedExpectations;
  /** The model-written test that is the evidence. */
  draftedTest?: DraftedTest;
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
  const remedy = REMEDIES[reason];
  const where = remedy?.includes('`') ? ' Settings go in patchassay.yaml on the base (patchassay gate init).' : '';
  const advice = `This says nothing about the branch. ${remedy ?? 'patchassay doctor checks the machine.'}${where}`;
  // A message may end with a program's own output, which belongs in the log.
  const [first = '', ...rest] = detail.split('\n');
  const sentence = rest.length > 0 && log === '' ? (/^.*? failed \(.*?\)/.exec(first)?.[0] ?? first) : detail;
  return { outcome: 'unscored', reason, detail: sentence, advice, log: sentence === detail ? log : detail };
}

export function isPass({ outcome }: Pick<Decision, 'outcome'>): boolean {
  return outcome === 'correct' || outcome === 'no-regression';
}
