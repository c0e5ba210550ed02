import type { FileTree } from '../../lib/diff/changes.js';
import { without } from '../../lib/groups.js';
import { textIn, words } from '../test-runner.js';

const SCRIPT = /\.[cm]?[jt]sx?$/;
const NAMED_A_TEST = /[.-](test|spec)\.[^/]*$/;

export function holdsTests(path: string): boolean {
  const isAmongTests = /(^|\/)(tests?|specs?|__tests__)(\/|\.)|[.-](test|spec)\.|^assay\//.test(path);
  const isData = /(^|\/)(fixtures?|node_modules)\//.test(path);
  const isHelper = /(^|\/)(helpers?|support)\//.test(path) && !NAMED_A_TEST.test(path);
  return SCRIPT.test(path) && isAmongTests && !isData && !isHelper;
}

/** Finds the test files for a runner that has to be told them. */
export interface TestFiles {
  /** These files, or all that should run when there are none. */
  choose(files: readonly string[], tree: FileTree): readonly string[];
  /** The other files among the tests. They are mostly helpers, and some of those never end. */
  skipped(tree: FileTree): string[];
  /** A test that uses no framework, so that only its exit status speaks. */
  isPlainScript(path: string, tree: FileTree): boolean;
}

/** `testScript` is the text of the project's test scripts. */
export function testFilesFor(testScript: string): TestFiles {
  const started = new Set(testScript.match(/(?<=\bnode (\.\/)?)\w[\w./-]*/g));
  // A load-test.js elsewhere is a tool, unless the project lets Node look for its tests everywhere.
  const looksEverywhere = /--test(?! +[^-&|; ])(?!\S)/.test(testScript);
  const isTool = (path: string): boolean =>
    !looksEverywhere && !/\.(test|spec)\.|(^|\/)(tests?|specs?|__tests__)\//.test(path);
  const isSurelyATest = (path: string): boolean => (NAMED_A_TEST.test(path) && !isTool(path)) || started.has(path);
  const findAll = (tree: FileTree): string[] =>
    tree
      .paths()
      .filter(holdsTests)
      .filter((path) => isSurelyATest(path) || declaresTests(path, tree));
  return {
    choose: (files, tree) => (files.length > 0 ? files : findAll(tree)),
    skipped: (tree) => without(tree.paths().filter(holdsTests), findAll(tree)),
    isPlainScript: (path, tree) => isSurelyATest(path) && !declaresTests(path, tree),
  };
}

function declaresTests(path: string, tree: FileTree): boolean {
  return /\b(test|it|describe|suite|tape|tap\.\w+)(\.\w+)?\s*\(/.test(textIn(tree, path));
}

/** The packages that the test files load. */
export function findTestImports(tree: FileTree): string[] {
  const imports = /(?:require\(|from |import )['"]((?:@[\w.-]+\/)?[\w.-]+)/g;
  const texts = tree
    .paths()
    .filter(holdsTests)
    .map((path) => textIn(tree, path));
  return texts.flatMap((text) => Array.from(text.matchAll(imports), (match) => match[1] as string));
}

/** A process a file, so that a crash or a polluted prototype hides no other file's tests. */
export function commandForEach(command: string, declaring: readonly string[], plain: readonly string[]): string {
  if (declaring.length === 1 && plain.length === 0) return `${command} ${words(declaring)}`;
  // A script that reports nothing becomes one test. Its status alone would be lost behind a test that is known to fail.
  const asOneTest = [
    `for file in ${words(plain)}; do`,
    `result=ok; ${command} "$file" >/tmp/output 2>&1 || { result='not ok'; status=1; };`,
    `if grep -q '^TAP version' /tmp/output; then cat /tmp/output; else`,
    `printf 'TAP version 13\\n%s 1 - %s\\n' "$result" "$file"; sed 's/^/# /' /tmp/output; printf '\\n1..1\\n'; fi; done`,
  ].join(' ');
  const loop = `for file in ${words(declaring)}; do ${command} "$file" || status=1; done`;
  return ['status=0', loop, ...(plain.length > 0 ? [asOneTest] : []), 'exit $status'].join('; ');
}
