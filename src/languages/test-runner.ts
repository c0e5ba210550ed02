import type { FileTree } from '../lib/diff/changes.js';
import { fileIn } from '../lib/diff/folder-tree.js';
import { quote } from '../lib/shell.js';
import type { ReportFormat } from '../lib/test-reports/report.js';

/** How an ordinary project of some kind is built and tested. */
export interface TestPlan {
  name: string;
  setup?: string;
  build?: string;
  report: ReportFormat;
  results?: string;
  /** For the PoC, where each run compiles and ten would be slow. */
  repeats?: number;
  /** Test tools to lock. Undefined where the project's own manifest locks everything. */
  packages?: string[];
  /** Whether the file holds tests, as opposed to their helpers and data. */
  holdsTests(path: string): boolean;
  /** Files that may hold tests, and that the command for all of the project's does not run. */
  skipped?(tree: FileTree): string[];
  /** The command for these test files, or for all of the project's when there are none. */
  test(files: readonly string[], tree: FileTree): string;
}

export function words(items: readonly string[]): string {
  return items.map((item) => quote(item.startsWith('-') ? `./${item}` : item)).join(' ');
}

export function textIn(tree: FileTree, path: string): string {
  return fileIn(tree, path)?.content.toString() ?? '';
}
