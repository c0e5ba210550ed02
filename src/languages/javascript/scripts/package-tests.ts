import { posix } from 'node:path';
import type { FileTree } from '../../../lib/diff/changes.js';
import { fileIn } from '../../../lib/diff/folder-tree.js';
import { quote } from '../../../lib/shell.js';
import { parseManifest, stringsIn } from '../package-json.js';
import { holdsTests } from '../test-files.js';
import { expandScript, type Invocation } from './expand.js';
import { FRAMEWORKS, findFramework } from './frameworks.js';
import { describeSuite, type Suite } from './suites.js';

/** What a package's test script does. */
export interface PackageTests {
  /** The commands that prepare its tests. */
  builds: string[];
  suites: Suite[];
  leftOut: string[];
}

/** Programs that say nothing about what the code does. */
const LINTER =
  /^(\w*lint|standard|semistandard|xo|jshint|prettier|biome|oxfmt|dprint|flow|tsd|tstyche|attw|knip|[cn]yc|c8|codecov|coveralls|size-limit|echo|aud)$/;
const TYPE_CHECKER = /^(tsc|tsgo|vue-tsc)$/;
const NO_TESTS = /no test specified/;

/** `run` starts one of the package's scripts. With `isAlone`, a package that has no test script gets its likeliest one. */
export function readPackageTests(tree: FileTree, run: string, isAlone: boolean): PackageTests {
  const manifest = parseManifest(fileIn(tree, 'package.json'));
  const declared = new Map([...stringsIn(manifest, 'dependencies'), ...stringsIn(manifest, 'devDependencies')]);
  const scripts = stringsIn(manifest, 'scripts');
  if (NO_TESTS.test(scripts.get('test') ?? '')) scripts.delete('test');
  const written = readScript(scripts, { tree, declared }, run);
  if (written.suites.length > 0 || !isAlone) return written;
  const likeliest = readScript(new Map([['test', guessScript(declared, tree)]]), { tree, declared }, run);
  return { ...written, suites: likeliest.suites };
}

function readScript(
  scripts: ReadonlyMap<string, string>,
  context: Parameters<typeof describeSuite>[1],
  run: string,
): PackageTests {
  const parts = expandScript('test', scripts);
  const firstFramework = parts.findIndex((part) => part.kind === 'command' && findFramework(part.words));
  const tests: PackageTests = { builds: [], suites: [], leftOut: [] };
  for (const [index, part] of parts.entries()) {
    if (part.kind === 'build') tests.builds.push(`${run} ${quote(part.script)}`);
    if (part.kind === 'linter') tests.leftOut.push(part.script);
    if (part.kind !== 'command') continue;
    const suite = describeSuite(part, context);
    const isBefore = part.script.startsWith('pre') || index < firstFramework || isCompiler(part);
    if (suite.framework !== undefined) tests.suites.push(suite);
    else if (isLinter(part) || part.script.startsWith('post')) tests.leftOut.push(programOf(part));
    else if (isBefore && !suite.selects) tests.builds.push(`(${[...part.prelude, part.text].join(' && ')})`);
    else tests.suites.push(suite);
  }
  return tests.suites.length > 0 ? tests : { ...tests, builds: [] };
}

function isLinter(invocation: Invocation): boolean {
  const emitsNothing = invocation.words.some(({ value }) => value === '--noEmit');
  return LINTER.test(programOf(invocation)) || (isCompiler(invocation) && emitsNothing);
}

function isCompiler(invocation: Invocation): boolean {
  return TYPE_CHECKER.test(programOf(invocation));
}

function programOf({ words }: Invocation): string {
  return posix.basename(words[0]?.value ?? '');
}

function guessScript(declared: ReadonlyMap<string, string>, tree: FileTree): string {
  const name = FRAMEWORKS.find((framework) => declared.has(framework.name))?.name;
  if (name !== 'tape') return name ?? 'node --test';
  return ['tape', ...tree.paths().filter(holdsTests).map(quote)].join(' ');
}
