import { posix } from 'node:path';
import type { FileTree } from '../../lib/diff/changes.js';
import { fileIn } from '../../lib/diff/folder-tree.js';
import { distinct } from '../../lib/groups.js';
import { wordsOfScript } from '../../lib/shell-commands.js';
import { soundsLikeATest } from '../test-names.js';
import { type CommandRules, type ProjectToTest, projectFile, type TestPlan } from '../test-runner.js';
import { parseManifest, stringsIn } from './package-json.js';
import { findTestImports, holdsTests } from './test-files.js';

/** What a project's package.json says about its tests. */
export interface NodeProject {
  tree: FileTree;
  scripts: Map<string, string>;
  /** The text of all scripts whose names start with `test`. */
  testScript: string;
  devDependencies: Map<string, string>;
  /** Its entry point is there without a build. */
  loads: boolean;
}

export function readNodeProject(project: ProjectToTest): NodeProject {
  const manifest = parseManifest(projectFile(project, 'package.json'));
  const scripts = stringsIn(manifest, 'scripts');
  const testScripts = [...scripts].filter(([name]) => name.startsWith('test'));
  const entry = typeof manifest?.main === 'string' ? manifest.main : 'index.js';
  return {
    tree: project.tree,
    scripts,
    testScript: testScripts.map(([, script]) => script).join(' '),
    devDependencies: stringsIn(manifest, 'devDependencies'),
    loads: ['', '.js', '/index.js'].some((suffix) => projectFile(project, entry + suffix)),
  };
}

/** What the plans of all runners share. `tools` are the packages that the runner's command needs. */
export function commonPlan(
  project: NodeProject,
  tools: readonly string[],
): Pick<TestPlan, 'build' | 'packages' | 'holdsTests'> {
  const used = distinct([...findTestImports(project.tree), ...tools]);
  return {
    build: buildCommand(project),
    packages: used.filter((name) => project.devDependencies.has(name)),
    holdsTests,
  };
}

function buildCommand({ loads, scripts }: NodeProject): string | undefined {
  if (loads) return `node -e "import(require.resolve('./'))"`;
  return scripts.has('build') ? 'npm run build' : undefined;
}

/** Follows a command into the scripts of package.json. */
export const PACKAGE_SCRIPTS: CommandRules = {
  wrappers: ['npx'],
  findPrograms(base) {
    const manifest = parseManifest(fileIn(base, 'package.json'));
    if (!manifest) return [];
    const paths = [manifest.main ?? 'index.js', manifest.bin, ...stringsIn(manifest, 'bin').values()];
    return paths.filter((path) => typeof path === 'string').map((path) => posix.normalize(path));
  },
  expandScript([program = '', ...args], base) {
    if (!/^(npm|yarn|pnpm)$/.test(program)) return undefined;
    const scripts = readScripts(base);
    return args.map((word) => scripts.get(word)).find((script) => script !== undefined);
  },
  findNamedWords({ scripts }, base) {
    if (!scripts.some((script) => /\b(npm|yarn|pnpm)\b/.test(script))) return [];
    const testScripts = [...readScripts(base)].filter(([name]) => soundsLikeATest(name));
    return testScripts.flatMap(([, script]) => wordsOfScript(script));
  },
};

function readScripts(base: FileTree): Map<string, string> {
  return stringsIn(parseManifest(fileIn(base, 'package.json')), 'scripts');
}
