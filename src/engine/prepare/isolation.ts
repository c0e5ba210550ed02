import type { Case } from '../../inputs/cases/schema.js';
import { PACKS } from '../../languages/index.js';
import type { Isolation } from '../../languages/isolation.js';
import { REGISTRY_NAMES } from '../../languages/registries.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { bytesAsText, changedTree, fileIn } from '../../lib/diff/folder-tree.js';
import { MachineError } from '../../lib/errors.js';
import { once, remember } from '../../lib/memo.js';
import { lastLines } from '../../platform/host/programs.js';
import type { Sandbox } from '../../platform/sandbox/sandbox.js';
import type { AdmissionRules } from '../admission/admission.js';
import type { Patch, PreparedCase } from './prepared-case.js';
import type { Project } from './project.js';

export interface OpenCase {
  spec: Case;
  project: Project;
  sandbox: Sandbox;
}

interface Testing extends Pick<AdmissionRules, 'base' | 'protection'> {
  commands: readonly string[];
  laid: readonly FileChange[];
  fixed: readonly string[];
}

const ASK_SECONDS = 120;
const MOST_READ_BYTES = 1_000_000;

export function prepareIsolation(open: OpenCase, testing: Testing): Isolation | undefined {
  const { spec, project } = open;
  const { base, protection, commands, fixed } = testing;
  const answers = new Map<string, Promise<string>>();
  // A fault of the machine may pass, so it is not remembered.
  const askOrForget = (command: string): Promise<string> =>
    ask(open, command).catch((error) => {
      answers.delete(command);
      throw error;
    });
  return PACKS[spec.language].isolate?.({
    base,
    folder: project.folder,
    systemRoot: project.toolchain.root ?? '',
    locked: REGISTRY_NAMES.filter((name) => spec.dependencies?.[name] !== undefined),
    commands,
    fixed,
    isProtected: (path) => protection(path) !== undefined,
    tests: once(() => readTests(testing)),
    ask: (command) => remember(answers, command, () => askOrForget(command)),
  });
}

async function ask({ project, sandbox }: OpenCase, command: string): Promise<string> {
  const task = { command, edits: [], timeoutSeconds: ASK_SECONDS, toolchain: project.toolchain };
  const { status, stdout, stderr } = await sandbox.run(project.snapshot, task);
  if (status === 0) return stdout;
  throw new MachineError('toolchain-missing', `the case's tools do not answer: ${lastLines(stderr, 3)}`);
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
