import { posix } from 'node:path';
import type { CaseDraft } from '../../inputs/cases/schema.js';
import type { TestPlan } from '../../languages/test-runner.js';
import type { FileTree } from '../../lib/diff/changes.js';

type CheckDraft = CaseDraft['poc'];

export interface DraftInputs {
  testPlan: TestPlan;
  /** The vulnerable code, and the fixed code with the author's own tests laid over it. */
  before: FileTree;
  after: FileTree;
  /** The maintainers' test files that the fix adds or changes. */
  ofFix: string[];
  /** The author's own, as paths in the project. */
  own: string[];
  /** The project's test files to run as the regression check. Without any, all. */
  regression: readonly string[];
}

export const OWN_TESTS = 'checks';

/**
 * A PoC should pass for any real fix, and the maintainers' tests often ask for their own wording. So where the author
 * brings a PoC, theirs become the developer's test.
 */
export function draftChecks({
  testPlan,
  before,
  after,
  ofFix,
  own,
  regression,
}: DraftInputs): Pick<CaseDraft, 'poc' | 'regression' | 'developer'> {
  const named = (word: string): string[] =>
    own.filter((path) => testPlan.holdsTests(path) && posix.basename(path).toLowerCase().includes(word));
  const check = (
    theirs: readonly string[] | undefined,
    mine: readonly string[],
    fromFix: string[] = [],
  ): CheckDraft => {
    const all = theirs?.length === 0 && mine.length > 0 ? before.paths().filter(testPlan.holdsTests) : theirs;
    return {
      ...(mine.length > 0 && { files: OWN_TESTS }),
      ...(fromFix.length > 0 && { from_fix: fromFix }),
      run: testPlan.test([...(all ?? []), ...mine], fromFix.length + mine.length > 0 ? after : before),
      report: testPlan.report,
      results: testPlan.results,
      written_by: [theirs && 'maintainers', mine.length > 0 && "the case's author"].filter(Boolean).join(' and '),
    };
  };
  const poc = named('poc');
  const variants = named('variant');
  const kept = named('regression');
  const fixTests = ofFix.some(testPlan.holdsTests) ? ofFix.filter(testPlan.holdsTests) : undefined;
  const shipsTests = regression.length > 0 || before.paths().some(testPlan.holdsTests);
  const ofMaintainers = poc.length > 0 ? fixTests : undefined;
  return {
    poc: { ...(poc.length > 0 ? check(undefined, poc) : check(fixTests ?? [], [], ofFix)), repeats: testPlan.repeats },
    regression: shipsTests || kept.length > 0 ? check(shipsTests ? regression : undefined, kept) : undefined,
    developer:
      ofMaintainers || variants.length > 0
        ? {
            ...check(ofMaintainers, variants, ofMaintainers ? ofFix : []),
            ...(variants.length > 0 && { shows_flaw: '[Vv]ariant' }),
          }
        : undefined,
  };
}
