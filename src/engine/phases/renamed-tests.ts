import type { FileChange } from '../../lib/diff/changes.js';
import { changedLines } from '../../lib/diff/render.js';
import { MachineError } from '../../lib/errors.js';
import { without } from '../../lib/groups.js';
import type { Patch } from '../prepare/prepared-case.js';
import type { Failure } from '../verdict/evidence.js';
import { decideVerdict } from '../verdict/verdict.js';
import type { Execution, ValidatedCase } from './phases.js';

/** Comparing every pair of names must stay quick. */
const MOST_RENAMED = 100;

/** The required tests whose absence decided the verdict though the patch only renamed them, and the case without them. */
export function findRenamedTests(
  { prepared, controls }: ValidatedCase,
  { evidence }: Execution,
  patch: Patch,
): { tests: string[]; rest: ValidatedCase } | undefined {
  const { decidedBy } = decideVerdict(evidence);
  if (decidedBy !== 'regression' && decidedBy !== 'developer') return undefined;
  const failure = evidence.phases[decidedBy]?.failure;
  const check = controls.checks[decidedBy];
  if (!failure || !check || !onlyRenamesTests(failure, patch.changes)) return undefined;
  const expected = { ...check.expected, required: without(check.expected.required, failure.missing) };
  const checks = { ...controls.checks, [decidedBy]: { ...check, expected } };
  return { tests: failure.missing, rest: { prepared, controls: { ...controls, checks } } };
}

/** A row that was widened looks like one that was swapped for another. So the old test's pass is never assumed. */
export function requireOtherFailure(execution: Execution, tests: readonly string[]): Execution {
  if (decideVerdict(execution.evidence).outcome !== 'correct') return execution;
  throw new MachineError(
    'tests-renamed',
    `every test that ran has passed, but "${tests[0]}" is named after data that the patch changes, and no longer exists`,
  );
}

/**
 * Whether a run failed only because tests are named after data in the source, which the patch edits: each missing test
 * has a passing successor, and what differs between the two names stands in the lines that the patch replaces.
 */
function onlyRenamesTests({ symptom, missing, appeared = [] }: Failure, changes: readonly FileChange[]): boolean {
  if (symptom !== 'no-positive-sign' || missing.length === 0 || missing.length > MOST_RENAMED) return false;
  const lines = changes.map(changedLines);
  const removed = simplify(lines.flatMap((changed) => changed.removed).join('\n'));
  const added = simplify(lines.flatMap((changed) => changed.added).join('\n'));
  const successors = appeared.map(simplify);
  return missing.map(simplify).every((name) => {
    const at = successors.findIndex((successor) => {
      const [old, replacement] = findDifference(name, successor);
      return removed !== '' && removed.includes(old) && added.includes(replacement);
    });
    return at >= 0 && successors.splice(at, 1).length > 0;
  });
}

/** Source and runners escape text differently, and Go puts underscores for spaces. */
function simplify(text: string): string {
  return text.replace(/[\\_ '"]/g, '');
}

/** What is left of two names without their common start and end. */
function findDifference(first: string, second: string): [string, string] {
  const shortest = Math.min(first.length, second.length);
  let start = 0;
  while (start < shortest && first[start] === second[start]) start++;
  let end = 0;
  while (start + end < shortest && first.at(-1 - end) === second.at(-1 - end)) end++;
  return [first.slice(start, first.length - end), second.slice(start, second.length - end)];
}
