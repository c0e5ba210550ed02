import { join } from 'node:path';
import { languageOfPath } from '../../languages/index.js';
import { folderTree } from '../../lib/diff/folder-tree.js';
import { InputError } from '../../lib/errors.js';
import { isWithin } from '../../lib/files.js';
import type { Model } from '../../platform/providers/model.js';
import { openSandbox } from '../../runtime/executor/open-sandbox.js';
import { resolveResources } from '../../runtime/executor/options.js';
import { wantsHost } from '../../runtime/executor/toolchain-choice.js';
import { installBase } from './base-case.js';
import { type Branch, changesUnder, readBranch } from './branch.js';
import { gatherEvidence } from './evidence.js';
import { type Extras, gatherExtras } from './extras.js';
import { listFindings } from './findings.js';
import type { GateOptions } from './gate.js';
import type { EnterPhase } from './phases.js';
import { type GatePlan, planGate, withSupportedVersion } from './plan.js';
import { isSameKind, projectPrefix } from './project-kind.js';
import type { Commits, Repository } from './repository.js';
import { type Decision, decision, type GateResult, isPass, undecided } from './result.js';
import { SETTINGS_FILE } from './settings.js';
import { decideByError, gateVerdict } from './verdict.js';

/** A decision, with whatever was found on the way to it. */
export type Judgement = Decision &
  Partial<GateResult> & {
    /** Finds what follows a pass. */
    findExtras?(): Promise<Extras>;
  };

export interface GateRun {
  repository: Repository;
  commits: Commits;
  scratch: string;
  options: GateOptions;
  model: Model | undefined;
  enter: EnterPhase;
}

const MOST_NAMED = 5;

export async function judgeCommits(run: GateRun): Promise<Judgement> {
  const { repository, commits, scratch, enter } = run;
  enter('reading');
  const branch = await readBranch(repository, commits, scratch);
  const whole = folderTree(branch.folder);
  const prefix = projectPrefix(whole, repository.prefix, branch.changes);
  const folder = prefix.slice(0, -1) || '.';
  if (prefix !== '' && whole.read(folder) !== 'directory') throw new InputError(`the base has no folder ${folder}`);
  const settingsName = `${commits.base.slice(0, 12)}:${prefix}${SETTINGS_FILE}`;
  const plan = findObstacle(branch, folder) ?? (await planGate(branch, folder, settingsName)) ?? unknownProject(folder);
  return { ...('outcome' in plan ? plan : await judgeProject(plan, branch, run)), folder };
}

function findObstacle({ conflicts, changes }: Branch, dir: string): Decision | undefined {
  if (conflicts.length > 0)
    return decision('conflict', `the branch conflicts with the base in ${conflicts.slice(0, MOST_NAMED).join(', ')}`);
  if (changesUnder(changes, dir).length > 0) return undefined;
  return decision('no-patch', `the branch changes nothing in ${dir === '.' ? 'the repository' : `${dir}/`}`);
}

function unknownProject(dir: string): Decision {
  const detail = `${dir} has no manifest of a known build system, and no Makefile with a test target`;
  return undecided({ reason: 'unknown-project', detail, log: '' });
}

async function judgeProject(pinned: GatePlan, branch: Branch, run: GateRun): Promise<Judgement> {
  const { repository, options, model, enter } = run;
  const { jobs, limits } = resolveResources(options);
  const notes = noteUnreachedChanges(branch, pinned);
  if (wantsHost(options) && Object.keys(pinned.pins).length > 0)
    notes.push("The tests ran on the host's tools, and not on the versions that the project names.");
  const { poc: command, pocExpect: expect, breaksNothing = false } = options;
  const reproduction =
    command === undefined ? undefined : { command, expect, folder: join(repository.root, pinned.dir) };
  const accept = [...pinned.settings.accept, ...(options.accept ?? [])];
  try {
    enter('installing');
    const sandbox = await openSandbox(limits, { repository });
    const plan = wantsHost(options) ? { ...pinned, pins: {} } : await withSupportedVersion(pinned, notes);
    const installed = await installBase(plan, sandbox, notes);
    const request = { plan, changes: branch.changes, reproduction, accept, model, enter };
    const evidence = await gatherEvidence(installed, request);
    const verdict = gateVerdict(evidence, breaksNothing);
    const findings = listFindings(evidence, verdict);
    return {
      ...verdict,
      ...findings,
      runner: (evidence.base?.plan ?? plan).testPlan.name,
      toolchain: installed.project.toolchain.versions,
      notes: [...notes, ...findings.notes],
      findExtras: isPass(verdict) ? () => gatherExtras(evidence, jobs, enter) : undefined,
    };
  } catch (error) {
    return { ...decideByError(error), runner: pinned.testPlan.name, notes };
  }
}

function noteUnreachedChanges({ changes }: Branch, { dir, language: tested }: GatePlan): string[] {
  const isUnreached = (path: string): boolean => {
    const language = languageOfPath(path);
    return language !== undefined && !(isWithin(dir, path) && isSameKind(language, tested));
  };
  const unreached = changes.map(({ path }) => path).filter(isUnreached);
  if (unreached.length === 0) return [];
  const files = unreached.slice(0, MOST_NAMED).join(', ');
  return [`These tests may not reach the changes in another folder or language: ${files}.`];
}
