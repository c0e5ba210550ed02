import { type Check, guardOf, NO_PATCH, type Subject } from '../../engine/prepare/prepared-case.js';
import { prepareProject } from '../../engine/prepare/project.js';
import { loadProbe } from '../../engine/probes/probe.js';
import { type Case, caseSchema } from '../../inputs/cases/schema.js';
import type { BaseTree } from '../../lib/diff/changes.js';
import { folderTree } from '../../lib/diff/folder-tree.js';
import type { Sandbox } from '../../platform/sandbox/sandbox.js';
import { lockedDependencies, type Trees } from './locks.js';
import type { ProjectKind } from './project-kind.js';
import type { Settings } from './settings.js';

const NO_INSTALL_SCRIPTS = 'export npm_config_ignore_scripts=true YARN_ENABLE_SCRIPTS=false PIP_ONLY_BINARY=:all:';

export interface Plan extends ProjectKind {
  /** Holds the project as the base has it. */
  folder: string;
  settings: Settings;
  trees: Trees;
}

/** The base as a case. Its reference is the base itself: what passes there is what has to keep passing. */
export async function subjectOf(plan: Plan, sandbox: Sandbox, notes: string[]): Promise<Subject> {
  const { folder, language, recipe, settings, trees } = plan;
  const regression = testCheck(plan, 'regression', [], trees.base);
  const draft = caseSchema.parse({
    ...{ version: 1, id: 'gate', language, source: { dir: '.' }, fix: { dir: '.' }, protect: settings.protect },
    setup: recipe.setup && `${NO_INSTALL_SCRIPTS}\n${recipe.setup}`,
    build: recipe.build,
    poc: { run: regression.run },
  });
  const dependencies = await lockedDependencies(plan, trees, settings.packages, notes);
  const spec: Case = { ...draft, dependencies, folder, file: folder };
  const project = await prepareProject(spec, sandbox);
  const probe = settings.probe && loadProbe(settings.probe, folder);
  const guarded = guardOf(spec, folderTree(project.folder, project.sourcePaths), [regression], probe, []);
  const unstored = { digest: project.digest, key: project.digest };
  return {
    ...guarded,
    ...unstored,
    spec,
    sandbox,
    toolchain: project.toolchain,
    project,
    checks: [regression],
    probe,
    reference: NO_PATCH,
  };
}

/** Runs these test files, or all of the tree's when there are none. */
export function testCheck(
  { recipe, settings }: Plan,
  name: Check['name'],
  files: readonly string[],
  tree: BaseTree,
): Check {
  return {
    name,
    run: recipe.test(files, tree),
    report: recipe.report,
    results: recipe.results,
    expect: settings.test?.expect,
    timeout: settings.timeout,
    repeats: name === 'poc' ? settings.repeats : 1,
    from_fix: [],
    edits: [],
  };
}
