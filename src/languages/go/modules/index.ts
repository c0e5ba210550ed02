import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MachineError } from '../../../lib/errors.js';
import { lstatIfThere } from '../../../lib/files.js';
import { lastLines } from '../../../platform/host/programs.js';
import { PROJECT } from '../../../platform/sandbox/environment.js';
import { BUILD_CACHE, hasAnyFile, type InstallContext, type PackageManager } from '../../package-manager.js';
import { ADDED, addedModules, fetchAddedModules, MODULES } from './added.js';
import { runGo } from './client.js';

const COMPILED = `${BUILD_CACHE}/go-build`;

// Go renews the dates of the entries that it uses, which would copy each into the candidate's layer.
const WARM_UP = `go build ./... ; go test -vet=off -exec true ./... ; find ${COMPILED} -type f -exec touch -d 2100-01-01 {} +`;

const MANIFESTS = ['go.mod'];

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
  fetchAdded: fetchAddedModules,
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
