import { posix } from 'node:path';
import type { FileTree } from '../../../lib/diff/changes.js';
import { fileIn } from '../../../lib/diff/folder-tree.js';
import { distinct } from '../../../lib/groups.js';
import { quote } from '../../../lib/shell.js';
import { parseManifest, stringsIn } from '../package-json.js';
import { holdsTests } from '../test-files.js';
import { buildCommand } from './builds.js';
import { asWritten, expandScript, type Invocation, LINTS, type ScriptPart, type Scripts } from './expand.js';
import { FRAMEWORKS, findFramework } from './frameworks.js';
import { describeSuite, type Suite, type SuiteContext } from './suites.js';

/** What a package's test script does. */
export interface PackageTests {
  /** The commands that prepare its tests. */
  builds: string[];
  suites: Suite[];
  leftOut: string[];
  /** The scripts that it calls in the members of its workspace. */
  inMembers: string[];
}

/** Programs that say nothing about what the code does. */
const LINTER =
  /^(\w*lint|standard|semistandard|xo|jshint|prettier|biome|oxfmt|dprint|flow|tsd|tstyche|attw|knip|[cn]yc|c8|codecov|coveralls|size-limit|aud)$/;
const TYPE_CHECKER = /^(tsc|tsgo|vue-tsc)$/;
const NO_TESTS = /no test specified/;

/** A package's place in its project. */
export interface PackageRole {
  /** Starts one of its scripts. */
  run: string;
  /** With no test script, it gets its likeliest one. */
  isAlone?: boolean;
  /** The scripts that its workspace's test script calls in it. */
  called?: readonly string[];
  /** The names of its own members' scripts. */
  ofMembers?: ReadonlySet<string>;
}

export function readPackageTests(tree: FileTree, role: PackageRole): PackageTests {
  const { run, isAlone, called = [], ofMembers = new Set() } = role;
  const manifest = parseManifest(fileIn(tree, 'package.json'));
  const declared = new Map([...stringsIn(manifest, 'dependencies'), ...stringsIn(manifest, 'devDependencies')]);
  const own = stringsIn(manifest, 'scripts');
  if (NO_TESTS.test(own.get('test') ?? '')) own.delete('test');
  const read = (name: string, scripts: Scripts['own']): PackageTests =>
    sortParts(expandScript(name, { own: scripts, ofMembers }), { tree, declared }, (build) =>
      buildCommand(build, scripts, run),
    );

  const all = distinct([...called, 'test']).map((name) => read(name, own));
  const written = {
    builds: distinct(all.flatMap(({ builds }) => builds)),
    suites: all.flatMap(({ suites }) => suites),
    leftOut: all.flatMap(({ leftOut }) => leftOut),
    inMembers: all.flatMap(({ inMembers }) => inMembers),
  };
  if (written.suites.length > 0 || !isAlone) return written;
  return { ...written, builds: [], suites: read('test', new Map([['test', guessScript(declared, tree)]])).suites };
}

function sortParts(
  parts: readonly ScriptPart[],
  context: SuiteContext,
  building: (script: string) => string,
): PackageTests {
  const firstTests = parts.findIndex(
    (part) => part.kind === 'members' || (part.kind === 'command' && findFramework(part.words)),
  );
  const tests: PackageTests = { builds: [], suites: [], leftOut: [], inMembers: [] };
  for (const [index, part] of parts.entries()) {
    if (part.kind === 'build') tests.builds.push(building(part.script));
    if (part.kind === 'linter') tests.leftOut.push(part.script);
    if (part.kind === 'members') tests.inMembers.push(...part.scripts);
    if (part.kind !== 'command') continue;
    const suite = describeSuite(part, context);
    const isBefore = part.script.startsWith('pre') || index < firstTests || isCompiler(part);
    if (suite.framework !== undefined) tests.suites.push(suite);
    else if (isLinter(part)) tests.leftOut.push(programOf(part));
    else if (isBefore && !suite.selects) tests.builds.push(`(${asWritten(part)})`);
    else tests.suites.push(suite);
  }
  return tests;
}

function isLinter(invocation: Invocation): boolean {
  const { words, script, text, isRedirected } = invocation;
  const program = programOf(invocation);
  if (program === 'echo') return !isRedirected;
  if (isCompiler(invocation)) return words.some(({ value }) => value === '--noEmit');
  const isReport = script.startsWith('post') && (LINTS.test(text) || /cover/.test(text));
  return LINTER.test(program) || (isReport && !words.some(({ value }) => holdsTests(value)));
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
