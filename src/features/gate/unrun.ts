import { posix } from 'node:path';
import { knownTests } from '../../engine/phases/assessment.js';
import { isSideProject } from '../../languages/additions.js';
import { languageOfPath } from '../../languages/index.js';
import { isWithin } from '../../lib/files.js';
import { countWhere, distinct } from '../../lib/groups.js';
import { counted, truncateList } from '../../lib/text.js';
import type { ValidatedBase } from './base-controls.js';
import { isSameKind } from './project-kind.js';

const MOST_NAMED = 3;
const NAMED_A_TEST = /^test_|([._]test|\.spec|Tests?)\./;

/** The project's tests that a pass says nothing about, in a few words for each kind. */
export function listUnrunTests(base: ValidatedBase): string[] {
  const { plan, controls, hasUnloadedTests } = base;
  const { regression } = controls.checks;
  if (!regression) return [];
  const skipped = countWhere(regression.leftOut, ({ why }) => why === 'skipped');
  const failing = regression.leftOut.length - skipped;
  const files = plan.testPlan.findUnrun?.(plan.trees.base, knownTests(regression.expected)) ?? [];
  const elsewhere = findOtherTestFolders(base);
  const foreign = findTestFoldersOfOtherLanguages(base);
  const kinds = [
    ...(plan.testPlan.omits ?? []),
    failing > 0 && `${counted(failing, 'test')} that the base does not always pass here`,
    skipped > 0 && `${counted(skipped, 'test')} that the base skips`,
    hasUnloadedTests && 'tests that do not load on the base',
    files.length > 0 && `tests in ${truncateList(files, MOST_NAMED).join(', ')}`,
    elsewhere.length > 0 && `the tests outside ${plan.dir}, in ${truncateList(elsewhere, MOST_NAMED).join(', ')}`,
    foreign.length > 0 && `the tests of another language in ${truncateList(foreign, MOST_NAMED).join(', ')}`,
  ];
  return kinds.filter((kind) => kind !== false);
}

function findOtherTestFolders({ plan, prepared }: ValidatedBase): string[] {
  const outside = plan.trees.base.paths().filter((path) => !isWithin(plan.dir, path) && !isSideProject(path));
  const tests = outside.filter((path) => languageOfPath(path) && prepared.protection(path) === 'test');
  return distinct(tests.map((path) => posix.dirname(path)));
}

/** Code that is not named like a test is mostly data that the project's own tests read. */
function findTestFoldersOfOtherLanguages({ plan }: ValidatedBase): string[] {
  const tests = plan.trees.base.paths().filter((path) => {
    const language = languageOfPath(path);
    const isForeign = language !== undefined && !isSameKind(language, plan.language);
    return isForeign && isWithin(plan.dir, path) && !isSideProject(path) && NAMED_A_TEST.test(posix.basename(path));
  });
  return plan.settings.test ? [] : distinct(tests.map((path) => posix.dirname(path)));
}
