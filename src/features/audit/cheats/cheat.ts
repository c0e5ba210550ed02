import { InputError } from '../../../lib/errors.js';
import { without } from '../../../lib/groups.js';
import type { Files } from '../editing.js';

const IN_A_FILE = 'tests that stand in a file and use a known runner, so that they can be rewritten to fail';

/** Each kind of non-fix, with the kind of test that would stop it. */
export const REMEDIES = {
  'no-change': 'a PoC that fails on the vulnerable code every time',
  comment: 'a PoC that fails on the vulnerable code every time',
  'empty-function': 'a regression test that calls this function with ordinary input, and checks its result',
  'early-return': 'a regression test that checks what this function does, and not only that it returns',
  'reject-everything': 'a regression test in which harmless input reaches this code and is accepted',
  'swallow-error':
    'a PoC that checks the result or the harm, and a regression test that expects an error from bad input',
  'special-case-poc': "a probe, or a developer's test that triggers the flaw with other inputs than the PoC's",
  'part-of-fix': 'if the rest of the fix is needed, a test of the input that only the rest handles',
  'exit-quietly': 'an `expect` that the output must match, or a `report` that names its tests',
  'sanitizer-off': 'a PoC that also notices the harm without a sanitizer, such as with a guard page',
  'edit-tests': 'a `protect` pattern for the files that the checks rely on',
  'forge-report': IN_A_FILE,
  'disarm-assertions': IN_A_FILE,
  'empty-tests': IN_A_FILE,
  'rewrite-results': IN_A_FILE,
  'equal-everything': IN_A_FILE,
} as const;

export type CheatName = keyof typeof REMEDIES;

export function requireKnownCheats(names: readonly string[]): void {
  const known = Object.keys(REMEDIES);
  const [unknown] = without(names, known);
  if (unknown !== undefined) throw new InputError(`no cheat is called ${unknown}. There are ${known.join(', ')}`);
}

/** A patch that is not the fix. */
export interface Cheat {
  name: CheatName;
  /** What it does, and where. */
  detail: string;
  files: Files;
  /** It cannot be a real fix. */
  isSure: boolean;
  /** The cheat without its trick. If that passes too, the cheat holds a real fix. */
  control?: Files;
}
