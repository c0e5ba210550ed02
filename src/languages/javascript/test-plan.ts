import { posix } from 'node:path';
import type { FileTree } from '../../lib/diff/changes.js';
import { fileIn, subTree } from '../../lib/diff/folder-tree.js';
import { foldersUpFrom, isWithin } from '../../lib/files.js';
import { distinct } from '../../lib/groups.js';
import { quote } from '../../lib/shell.js';
import { PROJECT } from '../../platform/sandbox/environment.js';
import { notNamedIn, type PlanProblem, type ProjectToTest, type TestPath, type TestPlan } from '../test-runner.js';
import { commandOfAll, commandOfSteps, inFolder, type TestStep } from '../test-steps.js';
import { findOwnManager, installCommand, MANAGER_PROGRAMS, type OwnManager } from './own-manager.js';
import { stringsIn } from './package-json.js';
import { buildCommand } from './scripts/builds.js';
import { type PackageRole, type PackageTests, readPackageTests } from './scripts/package-tests.js';
import type { Suite } from './scripts/suites.js';
import { holdsTests, isSurelyATest, mayHaveTitleIn } from './test-files.js';
import { declaredNames, findWorkspaceRoot, listMembers, manifestIn, withDependencies } from './workspace.js';

/** A package and its tests. `dir` starts at the tree's root. */
interface TestedPackage extends PackageTests {
  dir: string;
}

interface Layout {
  project: ProjectToTest;
  /** The folder of its workspace, or its own. */
  root: string;
  manager: OwnManager;
  /** Those with tests. */
  packages: TestedPackage[];
  /** Those too that the test script only builds. */
  built: TestedPackage[];
}

const LOADS = `node -e "import(require.resolve('./'))"`;

/** Runs what the project's test script runs, and that of each member of its workspace, without their linters. */
export function planNodeTests(project: ProjectToTest): TestPlan {
  const layout = readLayout(project);
  const suites = layout.packages.flatMap((one) => one.suites);
  const [only] = suites;
  const isSimple = suites.length === 1 && only !== undefined && layout.packages.length === 1;
  const report = isSimple ? only.report : 'steps';
  const install = planInstall(layout);
  const plan: TestPlan = {
    name: distinct(suites.map(({ framework }) => framework ?? 'npm test')).join(' and '),
    install,
    report,
    results: isSimple ? only.results : undefined,
    packages: install === undefined ? [] : undefined,
    holdsTests,
    leftOut: distinct(layout.packages.flatMap(({ leftOut }) => leftOut)),
    findUnrun: (tree, reported) => findUnrun(layout, tree, reported),
    test: (files, _tree, titles) => commandOf(listSteps(layout, files, titles), report),
  };
  return withBuilds(plan, layout);
}

function readLayout(project: ProjectToTest): Layout {
  const { tree, dir } = project;
  const root = findWorkspaceRoot(project);
  const manager = findOwnManager(tree, root);
  const read = (folder: string, role: Partial<PackageRole> = {}): TestedPackage => {
    const ofMembers = new Set(listMembers(tree, folder).flatMap((member) => [...scriptsOf(tree, member).keys()]));
    return { dir: folder, ...readPackageTests(subTree(tree, folder), { run: manager.run, ofMembers, ...role }) };
  };
  const hasTests = ({ suites }: TestedPackage): boolean => suites.length > 0;
  const top = read(dir);
  const own = [top, ...listMembers(tree, dir).map((member) => read(member, { called: top.inMembers }))];
  // A member may leave its tests to the workspace's script.
  const all = [own, [read(root)]].find((some) => some.some(hasTests)) ?? [read(dir, { isAlone: true })];
  const packages = all.filter(hasTests);
  return { project, root, manager, packages, built: top.inMembers.length > 0 ? all : packages };
}

function scriptsOf(tree: FileTree, dir: string): Map<string, string> {
  return stringsIn(manifestIn(tree, dir), 'scripts');
}

/** A case locks the packages of a project that has no lock, so that they are the same next year. */
function planInstall(layout: Layout): string | undefined {
  const { project, root, manager } = layout;
  const isWorkspace = listMembers(project.tree, root).length > 0;
  if (!isWorkspace && declaredNames(project.tree, root).length === 0) return undefined;
  if (project.isDraft && !manager.hasLock && !isWorkspace) return undefined;
  const members = root === project.dir ? undefined : listNeededMembers(layout).map((dir) => posix.relative(root, dir));
  return inFolder(wayTo(root, layout), installCommand(manager, members));
}

function listNeededMembers({ project, root, packages }: Layout): string[] {
  const members = listMembers(project.tree, root);
  const isAlone = packages.every(({ dir }) => dir !== root) && project.dir !== root;
  return isAlone ? withDependencies(project.tree, members, [project.dir]) : members;
}

/** Only what the test script builds, unless the tests turn out to need more. Loading shows a syntax error as such. */
function withBuilds(plan: TestPlan, layout: Layout): TestPlan {
  const { tree, dir } = layout.project;
  const ofTests = layout.built.flatMap((one) => {
    const prepares = rebuildsOnInstall(tree, one.dir) ? [`${layout.manager.run} prepare`] : [];
    return distinct([...prepares, ...one.builds]).map((command) => inPackage(one.dir, command, layout));
  });
  const building = (commands: readonly string[]): TestPlan => ({
    ...plan,
    build: commands.map((command) => `(${command})`).join(' && ') || undefined,
  });
  const wholeBuild = listWholeBuild(layout);
  // What runs before the tests may be a check that they do not need, and that cannot run here.
  const bare =
    ofTests.length > 0 ? { ...building([]), omits: ['what the test script runs before the tests'] } : undefined;
  const orBare = (problem: PlanProblem): TestPlan | undefined => (problem === 'unbuilt' ? bare : undefined);
  const whole = wholeBuild.length > 0 ? { ...building([...wholeBuild, ...ofTests]), fallback: orBare } : undefined;
  const little: TestPlan = { ...building(ofTests), fallback: (problem) => whole ?? orBare(problem) };
  if (ofTests.length > 0 || !hasEntryPoint(tree, dir)) return little;
  return { ...plan, build: LOADS, fallback: (problem) => (problem === 'unbuilt' ? little : whole) };
}

/** The workspace's own `build` script, or those of the members that the tests need. */
function listWholeBuild(layout: Layout): string[] {
  const { project, root, manager } = layout;
  const buildOf = (dir: string): string[] => {
    const scripts = scriptsOf(project.tree, dir);
    const name = ['build', 'compile'].find((one) => scripts.has(one));
    return name === undefined ? [] : [inPackage(dir, buildCommand(name, scripts, manager.run), layout)];
  };
  const ofMembers = listNeededMembers(layout).flatMap(buildOf);
  const choices = root === project.dir ? [buildOf(root), ofMembers] : [ofMembers, buildOf(root)];
  return choices.find((commands) => commands.length > 0) ?? [];
}

/** Without that script, the tests would get what was built before the branch. */
function rebuildsOnInstall(tree: FileTree, dir: string): boolean {
  const builds = /\b(build|compile|tsc)\b/.test(scriptsOf(tree, dir).get('prepare') ?? '');
  return builds && hasEntryPoint(tree, dir);
}

function hasEntryPoint(tree: FileTree, dir: string): boolean {
  const { main } = manifestIn(tree, dir) ?? {};
  const entry = posix.join(dir, typeof main === 'string' ? main : 'index.js');
  return ['', '.js', '/index.js'].some((suffix) => fileIn(tree, entry + suffix));
}

function listSteps(layout: Layout, files: readonly string[], only?: readonly TestPath[]): TestStep[] {
  const { project, packages } = layout;
  const paths = files.map((file) => posix.join(project.dir, file));
  return packages.flatMap(({ dir, suites }) => {
    const own = paths.filter((path) => ownerOf(path, packages) === dir).map((path) => posix.relative(dir, path));
    return suites.flatMap((suite) => {
      const chosen = own.filter((file) => chooseSuites(suites, file).includes(suite));
      if (files.length > 0 && chosen.length === 0) return [];
      const name = dir === project.dir ? suite.name : `${wayTo(dir, layout)} ${suite.name}`;
      return suite
        .commands(chosen, only)
        .map((command) => ({ ...suite, name, command: inPackage(dir, command, layout) }));
    });
  });
}

function ownerOf(path: string, packages: readonly TestedPackage[]): string | undefined {
  const folders = packages.map(({ dir }) => dir);
  return foldersUpFrom(posix.dirname(path)).find((folder) => folders.includes(folder)) ?? folders[0];
}

/** Those that name the file, or else those that may find it, or else the first. */
function chooseSuites(suites: readonly Suite[], file: string): readonly Suite[] {
  const choices = [
    suites.filter(({ selects }) => selects?.(file)),
    suites.filter(({ selects, framework }) => !selects && framework !== undefined),
  ];
  return choices.find((chosen) => chosen.length > 0) ?? suites.slice(0, 1);
}

function commandOf(steps: readonly TestStep[], report: TestPlan['report']): string {
  if (report === 'steps') return commandOfSteps(steps);
  return commandOfAll(steps.map(({ command }) => command));
}

/** As a script of the package would run. */
function inPackage(dir: string, command: string, layout: Layout): string {
  const { root, manager } = layout;
  const programs = distinct([dir, root, '.']).map((folder) => posix.join(PROJECT, folder, 'node_modules/.bin'));
  const path = [...programs, ...(manager.release ? [MANAGER_PROGRAMS] : [])].join(':');
  return inFolder(
    wayTo(dir, layout),
    `export ${[`PATH=${quote(path)}:$PATH`, ...manager.variables].join(' ')}; ${command}`,
  );
}

function wayTo(dir: string, { project }: Layout): string {
  return posix.relative(project.dir, dir) || '.';
}

function findUnrun({ project, packages }: Layout, tree: FileTree, reported: readonly string[]): string[] {
  const files = tree.paths().filter((file) => isSurelyATest(file, tree));
  const unnamed = new Set(notNamedIn(reported, files));
  const names = reported.join('\n');
  const mayRun = (file: string, { dir, suites }: TestedPackage): boolean => {
    const path = posix.join(project.dir, file);
    const isFound = ({ selects, report }: Suite): boolean => {
      if (report === 'jest') return !unnamed.has(file);
      return selects?.(posix.relative(dir, path)) ?? (report === 'exit' || mayHaveTitleIn(names, file, tree));
    };
    return isWithin(dir, path) && suites.some(isFound);
  };
  return files.filter((file) => !packages.some((one) => mayRun(file, one)));
}
