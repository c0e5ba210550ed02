import type { FileTree } from '../../../lib/diff/changes.js';
import { textIn } from '../../test-runner.js';

export const ALL_FEATURES = '--all-features';

const RUNS_TESTS_IN_CI = /^(\.github\/workflows\/|ci\/|\.gitlab-ci\.yml$|[Jj]ustfile$|Makefile$)/;

/** Whether the project's own CI runs its tests with all features. */
export function testsAllFeatures(tree: FileTree): boolean {
  const scripts = tree.paths().filter((path) => RUNS_TESTS_IN_CI.test(path));
  return scripts.some((path) => /\bcargo\b.*\b(test|nextest)\b.*--all-features/.test(textIn(tree, path)));
}
