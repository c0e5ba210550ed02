import type { FileTree } from '../../lib/diff/changes.js';
import { isSideProject } from '../additions.js';
import { textIn } from '../test-runner.js';

const SCRIPT = /\.[cm]?[jt]sx?$/;
const NAMED_A_TEST = /[.-](test|spec)\.[^/]*$/;

export function holdsTests(path: string): boolean {
  const isAmongTests = /(^|\/)(tests?|specs?|__tests__)(\/|\.)|[.-](test|spec)\.|^assay\//.test(path);
  const isData = /(^|\/)(fixtures?|node_modules|tap-snapshots|__snapshots__)\//.test(path);
  const isHelper = /(^|\/)(helpers?|support)\//.test(path) && !NAMED_A_TEST.test(path);
  return SCRIPT.test(path) && isAmongTests && !isData && !isHelper;
}

/** The other files among the tests are mostly helpers. */
export function isSurelyATest(path: string, tree: FileTree): boolean {
  if (!holdsTests(path) || isSideProject(path)) return false;
  return (
    /\.(test|spec)\.[^/]*$/.test(path) || /^\s*(test|it|describe|tap\.test)(\.\w+)?\s*\(/m.test(textIn(tree, path))
  );
}

/** For a runner that names no files. Only the start of a title is compared, since reports escape some characters. */
export function mayHaveTitleIn(reported: string, path: string, tree: FileTree): boolean {
  const titles = textIn(tree, path).match(/(?<=\b(?:test|it|describe|suite)\(\s?['"`])\w+( \w+)*/g) ?? [];
  return titles.length === 0 || titles.some((title) => reported.includes(title));
}
