import { languageOfPath, PACKS } from '../../languages/index.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { bytesAsText, changedTree } from '../../lib/diff/folder-tree.js';
import type { ApplyResult } from '../../lib/diff/result.js';
import type { AdmissionRules } from './admission.js';
import { createImportGraph, followImports, type ImportGraph } from './import-graph.js';
import type { Protected, Protection } from './protection.js';
import { keepsTestsInSource } from './roles.js';

const MOST_TRIED_ALONE = 20;
const MAY_HOLD_TESTS = /test|describe/i;

/** The protection for one patch. The files that it adds are known by their roles too; the base's keep theirs. */
export async function protectionFor(changes: readonly FileChange[], rules: AdmissionRules): Promise<Protection> {
  const { base, protection } = rules;
  const tree = changedTree(base, changes);
  const graph = createImportGraph(tree, (path) => protection(path) === 'test');
  const added = changes.filter(({ before, after }) => !before && after);
  const roles = new Map<string, Protected | undefined>();

  const suspects = added.map(({ path }) => path).filter((path) => mayBeNewSource(path, rules));
  const tests = await findNewTests(added, protection, graph);
  const code = changes.map(({ path }) => path).filter((path) => !protection(path) && !tests.includes(path));
  const doubtful = [...suspects, ...tests];
  // Where tests can be taken out of a file, it may hold some and still be source.
  const mayBeSource = async (path: string): Promise<boolean> =>
    doubtful.includes(path) && (keepsTestsInSource(path) || !(await graph.holdsTests(path)));
  for (const path of tests) roles.set(path, 'test');
  for (const path of await followImports(graph.mayImport(code, doubtful), graph.importsOf, mayBeSource))
    roles.set(path, undefined);
  for (const path of (await rules.isolation?.findStandIns?.(changes)) ?? []) roles.set(path, 'runner');
  return (path) => (roles.has(path) ? roles.get(path) : protection(path));
}

/** The new files that were dropped for their names, and that the patch's code imports. */
export async function findDroppedSources(
  dropped: readonly string[],
  applyKeeping: (kept: readonly string[]) => ApplyResult,
  rules: AdmissionRules,
): Promise<string[]> {
  const suspects = dropped.filter((path) => mayBeNewSource(path, rules));
  if (suspects.length === 0) return [];
  let applied = applyKeeping(suspects);
  // One of them may be the change to a test that a release does not ship.
  if (!applied.ok)
    applied = applyKeeping(suspects.slice(0, MOST_TRIED_ALONE).filter((path) => applyKeeping([path]).ok));
  if (!applied.ok) return [];
  const protection = await protectionFor(applied.changes, { ...rules, isolation: undefined });
  return suspects.filter((path) => !protection(path));
}

/** Whether a protected path would be source if the patch's code imported it. */
function mayBeNewSource(path: string, { base, protection, laid = [] }: AdmissionRules): boolean {
  if (protection(path) !== 'test' || protection(path, 'imported') || base.read(path)) return false;
  // Under the name of one of the base's modules or folders, it would be loaded in that one's place.
  const name = moduleName(path);
  const hasThatName = (other: string): boolean => other.startsWith(name) && moduleName(other) === name;
  return !base.read(name) && ![...base.paths(), ...laid].some(hasThatName);
}

function moduleName(path: string): string {
  const language = languageOfPath(path);
  return (language && PACKS[language].inlineTests?.moduleName(path)) ?? path;
}

/** Those whose names do not give them away. */
async function findNewTests(
  added: readonly FileChange[],
  protection: Protection,
  graph: ImportGraph,
): Promise<string[]> {
  const tests: string[] = [];
  for (const { path, after } of added) {
    if (!protection(path) && MAY_HOLD_TESTS.test(bytesAsText(after)) && (await graph.holdsTests(path)))
      tests.push(path);
  }
  return tests;
}
