import { join, posix } from 'node:path';
import { type Check, deriveAdmissionRules, NO_PATCH, type PreparedCase } from '../../engine/prepare/prepared-case.js';
import { type Project, prepareProject } from '../../engine/prepare/project.js';
import { loadProbe, type Probe } from '../../engine/probes/probe.js';
import { type Case, caseSchema } from '../../inputs/cases/schema.js';
import { inFolder } from '../../languages/test-steps.js';
import type { FileTree } from '../../lib/diff/changes.js';
import { folderTree } from '../../lib/diff/folder-tree.js';
import { MachineError } from '../../lib/errors.js';
import { oneLine } from '../../lib/text.js';
import type { Sandbox } from '../../platform/sandbox/sandbox.js';
import { canLock, lockDependencies } from './locks.js';
import { type GatePlan, listProtected } from './plan.js';

const NO_INSTALL_SCRIPTS = 'export npm_config_ignore_scripts=true YARN_ENABLE_SCRIPTS=false PIP_ONLY_BINARY=:all:';

const CAUSE_CHARACTERS = 300;

/** The base, with what it needs installed. */
export interface InstalledBase {
  spec: Case;
  project: Project;
  sandbox: Sandbox;
}

/** With the project's own manager in the sandbox, or else through the user's package client. */
export async function installBase(plan: GatePlan, sandbox: Sandbox, notes: string[]): Promise<InstalledBase> {
  const { testPlan, settings } = plan;
  const installWith = async (own: string | undefined): Promise<InstalledBase> => {
    const locked = own === undefined ? await lockDependencies(plan, notes) : {};
    const spec = { ...specOf(plan), dependencies: locked.dependencies, install: own ?? locked.install };
    return { spec, sandbox, project: await prepareProject(spec, sandbox) };
  };
  if (settings.packages.length > 0) return installWith(undefined);
  return installWith(testPlan.install).catch(async (error) => {
    // The sandbox has no logins, and a workspace may need a host that cannot be reached. Our lock is for one package.
    const hasFailed = error instanceof MachineError && error.reason === 'install-failed';
    if (!hasFailed || testPlan.install === undefined || testPlan.report === 'steps' || !canLock(plan)) throw error;
    const installed = await installWith(undefined).catch(() => Promise.reject(error));
    const cause = oneLine(error.message, CAUSE_CHARACTERS);
    notes.push(`This machine's client fetched what the manifest declares, since the project's own ${cause}`);
    return installed;
  });
}

function specOf(plan: GatePlan): Case {
  const { folder, dir, language, testPlan, pins } = plan;
  const draft = caseSchema.parse({
    version: 1,
    id: 'gate',
    language,
    source: { dir: '.' },
    fix: { dir: '.' },
    directory: dir === '.' ? undefined : dir,
    toolchain: pins,
    protect: listProtected(plan),
    setup: testPlan.setup && `${NO_INSTALL_SCRIPTS}\n${testPlan.setup}`,
    poc: { run: ':' },
  });
  return { ...draft, folder, file: folder };
}

/** The base as a case. Its reference is the base itself: what passes there is what has to keep passing. */
export async function prepareBase(plan: GatePlan, installed: InstalledBase): Promise<PreparedCase> {
  const { project, sandbox } = installed;
  const spec = { ...installed.spec, build: plan.testPlan.build };
  const regression = testCheck(plan, 'regression', [], plan.trees.base);
  const probe = loadOwnProbe(plan);
  const base = folderTree(project.folder, project.sourcePaths);
  const rules = await deriveAdmissionRules({ spec, project, sandbox }, base, [regression], probe, []);
  const unstored = { digest: project.digest, key: project.digest };
  return {
    ...rules,
    ...unstored,
    spec,
    sandbox,
    toolchain: project.toolchain,
    project,
    checks: [regression],
    probe,
    reference: NO_PATCH,
    otherFixes: [],
  };
}

function loadOwnProbe({ settings, folder, dir }: GatePlan): Probe | undefined {
  if (!settings.probe) return undefined;
  const probe = loadProbe(settings.probe, join(folder, dir));
  const there = (command: string | undefined): string | undefined => command && inFolder(dir, command);
  const edits = probe.edits.map((edit) => ({ ...edit, path: posix.join(dir, edit.path) }));
  return { ...probe, edits, build: there(probe.build), run: there(probe.run), batch: there(probe.batch) };
}

/** Runs these test files, or all of the tree's when there are none. */
export function testCheck(
  { testPlan, settings }: GatePlan,
  name: Check['name'],
  files: readonly string[],
  tree: FileTree,
): Check {
  return {
    name,
    run: testPlan.test(files, tree),
    report: testPlan.report,
    results: testPlan.results,
    expect: settings.test?.expect,
    timeout: settings.timeout,
    repeats: name === 'poc' ? settings.repeats : 1,
    from_fix: [],
    edits: [],
  };
}
