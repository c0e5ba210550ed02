import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileIn, folderTree } from '../../../lib/diff/folder-tree.js';
import { MachineError } from '../../../lib/errors.js';
import { lastLines } from '../../../platform/host/programs.js';
import { PROJECT } from '../../../platform/sandbox/environment.js';
import {
  BUILD_CACHE,
  findFolderWith,
  hasAnyFile,
  type InstallContext,
  type PackageManager,
} from '../../package-manager.js';
import { ADDED, addedModules, fetchAddedModules, MODULES } from './added.js';
import { runGo } from './client.js';
import { type GoModule, inModule, listModules, WORKSPACE } from './layout.js';
import { seedBuildCache } from './standard-library.js';

const COMPILED = `${BUILD_CACHE}/go-build`;

const FLAGS = '-modcacherw -buildvcs=false';
const WARM_UP = 'go build ./... ; go test -vet=off -exec true ./...';
// Go renews the dates of the entries that it uses, which would copy each into the candidate's layer.
const KEEP_DATES = `find ${COMPILED} -type f -exec touch -d 2100-01-01 {} +`;

const MANIFESTS = ['go.mod'];

export const goModules: PackageManager = {
  name: 'Go modules',
  registry: 'go',
  manifests: MANIFESTS,
  env: {
    GOMODCACHE: `${PROJECT}/${MODULES}`,
    GOCACHE: `${PROJECT}/${COMPILED}`,
    GOPROXY: `file://${PROJECT}/${ADDED}`,
    GOFLAGS: `-mod=mod ${FLAGS}`,
    GONOSUMDB: '*',
    GOSUMDB: 'off',
    GOTOOLCHAIN: 'local',
    GOTELEMETRY: 'off',
  },
  buildCaches: [COMPILED],
  detect: (project) => hasAnyFile(project, MANIFESTS),
  install,
  addedBy: addedModules,
  fetchAdded: fetchAddedModules,
};

/** In a workspace go refuses `-mod=mod`. */
export const goWorkspace: PackageManager = {
  ...goModules,
  name: 'a Go workspace',
  manifests: [WORKSPACE],
  env: { ...goModules.env, GOFLAGS: FLAGS },
  detect: (project) => findFolderWith(project, WORKSPACE) !== undefined,
};

async function install(context: InstallContext): Promise<void> {
  const { tree, dir, runOnline } = context;
  const project = { tree: folderTree(tree), dir };
  const modules = listModules(project);
  // go may complete these, and a patch must find them as they were released.
  const manifests = project.tree.paths().filter((path) => /(^|\/)go\.(mod|sum|work\.sum)$/.test(path));
  const link = manifests.find((path) => fileIn(project.tree, path)?.mode === 'symlink');
  if (link) throw new MachineError('bad-dependencies', `${link} is a link`);
  const originals = manifests.map((path) => [join(tree, path), readFileSync(join(tree, path))] as const);
  const imports: string[] = [];
  for (const module of modules) imports.push(...(await fetchImports(module, context)));
  if (modules.length === 0) return;
  await seedBuildCache(join(tree, COMPILED), imports, context.toolchain);
  const warmUps = modules.map((module) => `(${inModule(module, WARM_UP, '.')})`);
  await runOnline([...warmUps, KEEP_DATES].join('\n'));
  for (const [file, content] of originals) writeFileSync(file, content);
}

/** Returns the imported packages. A nested module whose imports cannot be had only fails its own tests. */
async function fetchImports({ dir, workspace }: GoModule, context: InstallContext): Promise<string[]> {
  const { tree, toolchain } = context;
  const settings = workspace === undefined ? undefined : { GOWORK: join(tree, workspace, WORKSPACE), GOFLAGS: FLAGS };
  const list = ['list', '-deps', '-test', './...'];
  const { ok, stdout, stderr } = await runGo(toolchain, list, join(tree, dir), join(tree, MODULES), settings);
  if (!ok && dir === context.dir)
    throw new MachineError('fetch-failed', `go cannot fetch the dependencies: ${lastLines(stderr, 4)}`);
  return stdout.split('\n');
}
