import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FileChange, FileState } from '../../../lib/diff/changes.js';
import { MachineError } from '../../../lib/errors.js';
import { lstatIfThere } from '../../../lib/files.js';
import { lastLines } from '../../../platform/host/programs.js';
import { PROJECT } from '../../../platform/sandbox/environment.js';
import {
  BUILD_CACHE,
  DEPENDENCIES,
  hasAnyFile,
  type InstallContext,
  type PackageManager,
} from '../../package-manager.js';
import { fetchAsProxy, runGo } from './client.js';

// Building Go runs none of the patch's code, so the modules need no protection from it.
const MODULES = `${BUILD_CACHE}/go-modules`;
const COMPILED = `${BUILD_CACHE}/go-build`;
const ADDED = `${DEPENDENCIES}/go-added`;

// Go renews the dates of the entries that it uses, which would copy each into the candidate's layer.
const WARM_UP = `go build ./... ; go test -vet=off -exec true ./... ; find ${COMPILED} -type f -exec touch -d 2100-01-01 {} +`;

const MANIFESTS = ['go.mod'];
const REQUIRED_MODULE =
  /^[ \t]*(?:require[ \t]+)?([a-z0-9][\w.~/-]*\.[\w.~/-]+)[ \t]+(v\d[\w.+-]*)[ \t]*(?:\/\/.*)?\r?$/gm;

export const goModules: PackageManager = {
  name: 'Go modules',
  registry: 'go',
  manifests: MANIFESTS,
  env: {
    GOMODCACHE: `${PROJECT}/${MODULES}`,
    GOCACHE: `${PROJECT}/${COMPILED}`,
    GOPROXY: `file://${PROJECT}/${ADDED}`,
    GOFLAGS: '-mod=mod -modcacherw -buildvcs=false',
    GONOSUMDB: '*',
    GOSUMDB: 'off',
    GOTOOLCHAIN: 'local',
    GOTELEMETRY: 'off',
  },
  buildCaches: [COMPILED],
  detect: (project) => hasAnyFile(project, MANIFESTS),
  install,
  addedBy: addedModules,
  async fetchAdded(changes, { toolchain }) {
    const modules = addedModules(changes);
    if (modules.length === 0) return { edits: [], digests: [] };
    const from = await fetchAsProxy(toolchain, modules);
    return { edits: [{ kind: 'copy-folder', path: ADDED, from }], digests: modules };
  },
};

async function install({ tree, toolchain, runOnline }: InstallContext): Promise<void> {
  if (!lstatIfThere(join(tree, 'go.mod'))?.isFile()) return;
  // go may complete these two, and a patch must find them as they were released.
  const manifests = ['go.mod', 'go.sum'].map((name) => join(tree, name)).filter((file) => lstatIfThere(file)?.isFile());
  const originals = manifests.map((file) => [file, readFileSync(file)] as const);
  if (lstatIfThere(join(tree, 'go.sum'))?.isSymbolicLink())
    throw new MachineError('bad-dependencies', 'go.sum is a link');
  const { ok, stderr } = await runGo(toolchain, ['list', '-deps', '-test', './...'], tree, join(tree, MODULES));
  if (!ok) throw new MachineError('fetch-failed', `go cannot fetch the dependencies: ${lastLines(stderr, 4)}`);
  await runOnline(WARM_UP);
  for (const [file, content] of originals) writeFileSync(file, content);
}

function addedModules(changes: readonly FileChange[]): string[] {
  const manifest = changes.find(({ path }) => path === 'go.mod');
  if (!manifest) return [];
  const known = new Set(requiredModules(manifest.before));
  return requiredModules(manifest.after).filter((module) => !known.has(module));
}

function requiredModules(manifest: FileState | null): string[] {
  const text = String(manifest?.content ?? '');
  return [...text.matchAll(REQUIRED_MODULE)].map(([, name, version]) => `${name}@${version}`);
}
