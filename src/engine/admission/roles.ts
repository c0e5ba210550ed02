import { posix } from 'node:path';
import { languageOfPath, PACKS } from '../../languages/index.js';
import type { FileChange, FileTree } from '../../lib/diff/changes.js';
import { changedTree } from '../../lib/diff/folder-tree.js';
import { without } from '../../lib/groups.js';
import { createImportGraph, followImports, type ImportGraph, importRulesOf } from './import-graph.js';
import { createProtection, type Protection, type ProtectionRules } from './protection.js';

/** What these import is not thereby part of the program: a benchmark may borrow the tests' helpers. */
const BESIDE_THE_PROGRAM =
  /^(bench\w*|perf|examples?|samples?|demos?|docs?|scripts?|tools?|fuzz\w*)[/.]|(^|\/)(setup|gruntfile|gulpfile|[^/]+\.conf(ig)?)\.\w+$/i;
const NAMED_A_HELPER = /helper|support|fixture|assert|testutil|testing/i;

/**
 * What the base's files are, by what they do. One that is named like a test is source if the program imports it, and
 * one that only tests are built with is a test. `laid` are the files that the checks bring, and `fixed` are those that
 * the reference fix changes.
 */
export async function protectByRole(
  base: FileTree,
  rules: ProtectionRules,
  laid: readonly FileChange[] = [],
  fixed: readonly string[] = [],
): Promise<Protection> {
  const byName = createProtection(rules);
  const isNamedLikeATest = (path: string): boolean => byName(path) === 'test';
  const graph = createImportGraph(changedTree(base, laid), isNamedLikeATest, rules.language);
  const sources = base.paths().filter((path) => languageOfPath(path) && !byName(path));
  const tests = await findTestsAmong(sources, graph);
  for (const path of await findHelpersAmong(sources, fixed, graph)) tests.add(path);

  const suspects = base.paths().filter((path) => isNamedLikeATest(path) && !byName(path, 'imported'));
  const program = sources.filter((path) => !tests.has(path) && !BESIDE_THE_PROGRAM.test(path));
  const checks = laid.map(({ path }) => path);
  const imported = await findImportedSuspects({ program, suspects, checks }, graph);
  return createProtection({ ...rules, isSource: (path) => imported.has(path), isTest: (path) => tests.has(path) });
}

async function findTestsAmong(sources: readonly string[], graph: ImportGraph): Promise<Set<string>> {
  const hinted = sources.filter((path) => importRulesOf(path)?.testHint?.test(graph.textOf(path)));
  const tests = new Set<string>();
  for (const path of hinted) {
    for (const part of await graph.testPartsOf(path)) tests.add(part);
    if (!keepsTestsInSource(path) && (await graph.holdsTests(path))) tests.add(path);
  }
  const owners = [...tests].filter((path) => importRulesOf(path)?.findTestParts);
  for (const part of await followImports(owners, graph.importsOf, () => true)) tests.add(part);
  // One file can be declared under both conditions.
  const program = hinted.filter((path) => !tests.has(path));
  for (const path of program) for (const part of await graph.importsOf(path)) tests.delete(part);
  return tests;
}

/**
 * Files that load a test library or help with assertions, and that the rest of the project does not need. A library may offer such a file to
 * its users, and only a reference fix can show that it is not the one under test.
 */
async function findHelpersAmong(
  sources: readonly string[],
  fixed: readonly string[],
  graph: ImportGraph,
): Promise<string[]> {
  const loadsALibrary = (path: string): boolean => importRulesOf(path)?.testLibrary?.test(graph.textOf(path)) === true;
  if (fixed.length === 0 || sources.some((path) => fixed.includes(path) && loadsALibrary(path))) return [];
  const assertsAsAHelper = (path: string): boolean => NAMED_A_HELPER.test(path) && /\bassert/i.test(graph.textOf(path));
  const helpers = without(sources, fixed).filter((path) => loadsALibrary(path) || assertsAsAHelper(path));
  const importers = without(sources, helpers).filter((path) => !BESIDE_THE_PROGRAM.test(path));
  const needed = await followImports(graph.mayImport(importers, helpers), graph.importsOf, (path) =>
    helpers.includes(path),
  );
  // One that holds tests beside its code may be the project's main module. Its tests are restored in place.
  const unneeded: string[] = [];
  for (const path of without(helpers, needed)) if (!(await graph.holdsTests(path))) unneeded.push(path);
  return unneeded;
}

export function keepsTestsInSource(path: string): boolean {
  const language = languageOfPath(path);
  return language !== undefined && PACKS[language].inlineTests !== undefined;
}

interface Files {
  program: readonly string[];
  /** Protected only for their names. */
  suspects: readonly string[];
  checks: readonly string[];
}

async function findImportedSuspects({ program, suspects, checks }: Files, graph: ImportGraph): Promise<Set<string>> {
  const suspected = new Set(suspects);
  const importers = graph.mayImport(program, suspects);
  const follow = (from: readonly string[]): Promise<Set<string>> =>
    followImports(from, graph.importsOf, async (path) => suspected.has(path) && !(await graph.holdsTests(path)));
  const imported = await follow(importers);
  if (imported.size === 0) return imported;

  // What the tests import themselves may be their helper. It is source only if the code that they test needs it.
  const tests = [...suspects, ...checks].filter((path) => !imported.has(path));
  const ofTests = await followImports(tests, graph.importsOf, (path) => imported.has(path));
  if (ofTests.size === 0) return imported;
  const loaded = await followImports(tests, graph.importsOf, () => true);
  const loadedModules = new Set([...loaded].map((path) => posix.parse(path).name));
  const ofTested = await follow(importers.filter((path) => loadedModules.has(posix.parse(path).name)));
  return new Set([...imported].filter((path) => !ofTests.has(path) || ofTested.has(path)));
}
