import { type Check, deriveAdmissionRules, NO_PATCH, type PreparedCase } from '../../engine/prepare/prepared-case.js';
import { prepareProject } from '../../engine/prepare/project.js';
import { loadProbe } from '../../engine/probes/probe.js';
import { type Case, caseSchema } from '../../inputs/cases/schema.js';
import type { Pins } from '../../languages/toolchains.js';
import type { FileTree } from '../../lib/diff/changes.js';
import { folderTree } from '../../lib/diff/folder-tree.js';
import type { Sandbox } from '../../platform/sandbox/sandbox.js';
import { lockDependencies, type Trees } from './locks.js';
import type { ProjectKind } from './project-kind.js';
import type { Settings } from './settings.js';

const NO_INSTALL_SCRIPTS = 'export npm_config_ignore_scripts=true YARN_ENABLE_SCRIPTS=false PIP_ONLY_BINARY=:all:';

export interface GatePlan extends ProjectKind {
  /** Holds the project as the base has it. */
  folder: string;
  settings: Settings;
  trees: Trees;
  pins: Pins;
}

/** The base as a case. Its reference is the base itself: what passes there is what has to keep passing. */
export async function prepareBase(plan: GatePlan, sandbox: Sandbox, notes: string[]): Promise<PreparedCase> {
  const { folder, language, testPlan, settings, trees } = plan;
  const regression = testCheck(plan, 'regression', [], trees.base);
  const draft = caseSchema.parse({
    version: 1,
    id: 'gate',
    language,
    source: { dir: '.' },
    fix: { dir: '.' },
    toolchain: plan.pins,
    protect: settings.protect,
    setup: testPlan.setup && `${NO_INSTALL_SCRIPTS}\n${testPlan.setup}`,
    build: testPlan.build,
    poc: { run: regression.run },
  });
  const dependencies = await lockDependencies(plan, trees, settings.packages, notes);
  const spec: Case = { ...draft, dependencies, folder, file: folder };
  const project = await prepareProject(spec, sandbox);
  const probe = settings.probe && loadProbe(settings.probe, folder);
  const rules = await deriveAdmissionRules(
    { spec, project, sandbox },
    folderTree(project.folder, project.sourcePaths),
    [regression],
    probe,
    [],
  );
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
