import { join } from 'node:path';
import { readVersionFiles } from '../../languages/choose-pins.js';
import { languageOfPath } from '../../languages/index.js';
import type { Language } from '../../languages/language.js';
import type { FileChange } from '../../lib/diff/changes.js';
import { changedTree, folderTree } from '../../lib/diff/folder-tree.js';
import { InputError } from '../../lib/errors.js';
import { ancestorsOf } from '../../lib/files.js';
import type { Limits } from '../../platform/sandbox/limits.js';
import { openSandbox } from '../../runtime/executor/open-sandbox.js';
import { resolveResources } from '../../runtime/executor/options.js';
import { wantsHost } from '../../runtime/executor/toolchain-choice.js';
import { type GatePlan, prepareBase } from './base-case.js';
import { type Branch, changesUnder, readBranch } from './branch.js';
import { gatherEvidence } from './evidence.js';
import { listFindings } from './findings.js';
import type { GateOptions } from './gate.js';
import { detectProjectKind, isSameKind, projectPrefix } from './project-kind.js';
import type { Commits, Repository } from './repository.js';
import { type Decision, decision, type GateResult, undecided } from './result.js';
import { readSettings, SETTINGS_FILE } from './settings.js';
import { decideByError, gateVerdict } from './verdict.js';

/** A decision, with whatever was found on the way to it. */
export type Judgement = Decision & Partial<GateResult>;

/** The project in which the branch is judged. */
interface Target {
  repository: Repository;
  branch: Branch;
  /** Its folder, from the repository's root. Empty, or ending in a slash. */
  prefix: string;
  /** How errors name its settings file. */
  settingsName: string;
}

const MOST_NAMED = 5;

export async function judgeCommits(
  repository: Repository,
  commits: Commits,
  scratch: string,
  options: GateOptions,
): Promise<Judgement> {
  const resources = resolveResources(options);
  const branch = await readBranch(repository, commits, scratch);
  const whole = folderTree(branch.folder);
  const prefix = projectPrefix(whole, repository.prefix, branch.changes);
  const folder = prefix.slice(0, -1) || '.';
  if (prefix !== '' && whole.read(folder) !== 'directory') throw new InputError(`the base has no folder ${folder}`);
  const settingsName = `${commits.base.slice(0, 12)}:${prefix}${SETTINGS_FILE}`;
  const judgement = await judgeProject({ repository, branch, prefix, settingsName }, { ...options, ...resources });
  return { ...judgement, folder };
}

async function judgeProject(
  target: Target,
  options: GateOptions & { jobs: number; limits: Limits },
): Promise<Judgement> {
  const { repository, branch, prefix } = target;
  if (branch.conflicts.length > 0) {
    const files = branch.conflicts.slice(0, MOST_NAMED).join(', ');
    return decision('conflict', `the branch conflicts with the base in ${files}`);
  }
  const changes = changesUnder(branch.changes, prefix);
  if (changes.length === 0) return decision('no-patch', `the branch changes nothing in ${prefix || 'the repository'}`);
  const plan = await planGate(target, changes);
  if (!plan) {
    const detail = `${prefix.slice(0, -1) || '.'} is no npm, pytest, Go, Cargo, Maven or CMake project, and has no Makefile with a test target`;
    return undecided({ reason: 'unknown-project', detail, log: '' });
  }

  const runner = plan.testPlan.name;
  const notes = noteUnreachedChanges(target, plan.language);
  const isOnHost = wantsHost(options) && Object.keys(plan.pins).length > 0;
  if (isOnHost) notes.push("The tests ran on the host's tools, and not on the versions that the project names.");
  const { poc: command, pocExpect: expect, jobs } = options;
  const reproduction = command === undefined ? undefined : { command, expect, folder: join(repository.root, prefix) };
  const accept = [...plan.settings.accept, ...(options.accept ?? [])];
  try {
    const sandbox = await openSandbox(options.limits, { repository });
    const prepared = await prepareBase(isOnHost ? { ...plan, pins: {} } : plan, sandbox, notes);
    const evidence = await gatherEvidence(prepared, { plan, changes, reproduction, accept, jobs });
    const verdict = gateVerdict(evidence);
    const findings = listFindings(evidence, verdict, plan);
    return {
      ...verdict,
      ...findings,
      runner,
      toolchain: prepared.toolchain.versions,
      notes: [...notes, ...findings.notes],
    };
  } catch (error) {
    return { ...decideByError(error), runner, notes };
  }
}

/** Undefined when nothing says how to test the project. */
async function planGate(target: Target, changes: readonly FileChange[]): Promise<GatePlan | undefined> {
  const folder = join(target.branch.folder, target.prefix);
  const settings = await readSettings(folder, target.settingsName);
  const base = folderTree(folder);
  const changed = changes.map(({ path }) => path);
  const kind = detectProjectKind(base, changed, settings);
  if (!kind) return undefined;
  const nearestFirst = ['', ...ancestorsOf(target.prefix)].toReversed();
  const trees = nearestFirst.map((path) => folderTree(join(target.branch.folder, path)));
  const pins = { ...readVersionFiles(kind.language, trees), ...settings.toolchain };
  return { ...kind, folder, settings, pins, trees: { base, head: changedTree(base, changes) } };
}

function noteUnreachedChanges({ branch, prefix }: Target, tested: Language): string[] {
  const isUnreached = (path: string): boolean => {
    const language = languageOfPath(path);
    return language !== undefined && !(path.startsWith(prefix) && isSameKind(language, tested));
  };
  const unreached = branch.changes.map(({ path }) => path).filter(isUnreached);
  if (unreached.length === 0) return [];
  const files = unreached.slice(0, MOST_NAMED).join(', ');
  return [`These tests may not reach the changes in another folder or language: ${files}.`];
}
