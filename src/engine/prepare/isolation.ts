import type { Case } from '../../inputs/cases/schema.js';
import { PACKS } from '../../languages/index.js';
import type { Isolation } from '../../languages/isolation.js';
import { REGISTRY_NAMES } from '../../languages/registries.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { bytesAsText, changedTree, fileIn } from '../../lib/diff/folder-tree.js';
import { once } from '../../lib/memo.js';
import type { AdmissionRules } from '../admission/admission.js';
import { ask, type OpenProject } from './ask.js';
import type { Patch, PreparedCase } from './prepared-case.js';

export interface OpenCase extends OpenProject {
  spec: Case;
}

interface Testing extends Pick<AdmissionRules, 'base' | 'protection'> {
  commands: readonly string[];
  laid: readonly FileChange[];
  fixed: readonly string[];
}

const MOST_READ_BYTES = 1_000_000;

export function prepareIsolation(open: OpenCase, testing: Testing): Isolation | undefined {
  const { spec, project } = open;
  const { base, protection, commands, fixed } = testing;
  return PACKS[spec.language].isolate?.({
    base,
    folder: project.folder,
    systemRoot: project.toolchain.root ?? '',
    locked: REGISTRY_NAMES.filter((name) => spec.dependencies?.[name] !== undefined),
    commands,
    fixed,
    isProtected: (path) => protection(path) !== undefined,
    tests: once(() => readTests(testing)),
    ask: (command) => ask(open, command),
  });
}

function readTests({ base, protection, laid }: Testing): Map<string, string> {
  const tree = changedTree(base, laid);
  const paths = tree.paths().filter((path) => (protection(path) ?? 'tooling') !== 'tooling');
  return new Map(paths.map((path) => [path, bytesAsText(fileIn(tree, path)).slice(0, MOST_READ_BYTES)]));
}

/** The case and the patch as their steps get them: with no other copy of the project in sight. */
export async function withoutCopies(prepared: PreparedCase, patch: Patch): Promise<[PreparedCase, Patch]> {
  const { edits = [], covers = [], env } = (await prepared.isolation?.hideCopies?.(patch.changes)) ?? {};
  const edited = { ...patch, packages: [...patch.packages, ...edits] };
  if (covers.length === 0 && !env) return [prepared, edited];
  const toolchain = { ...prepared.toolchain, covers, env: { ...prepared.toolchain.env, ...env } };
  return [{ ...prepared, toolchain }, edited];
}
