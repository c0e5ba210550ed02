import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FileChange, FileState } from '../../../lib/diff/changes.js';
import { MachineError } from '../../../lib/errors.js';
import { lstatIfThere } from '../../../lib/files.js';
import { lastLines } from '../../../platform/host/programs.js';
import { PROJECT } from '../../../platform/sandbox/environment.js';
import { BUILD_CACHE, DEPENDENCIES, type Ecosystem } from '../../package-manager.js';
import { downloadModule, fetchAsProxy, runGo } from './client.js';

// Building Go runs none of the patch's code, so the modules need no protection from it.
const MODULES = `${BUILD_CACHE}/go-modules`;
const COMPILED = `${BUILD_CACHE}/go-build`;
const ADDED = `${DEPENDENCIES}/go-added`;

// Go renews the dates of the entries that it uses, which would copy each into the candidate's layer.
const WARM_UP = `go build ./... ; go test -vet=off -exec true ./... ; find ${COMPILED} -type f -exec touch -d 2100-01-01 {} +`;

export const go: Ecosystem = {
  languages: ['go'],
  registry: {
    // Tagged releases only: a pseudo-version would have the proxy fetch any repository's commit.
    spelling: /^[a-z0-9][\w.~-]*\.[a-z]+(\/[\w.~-]+)*@v\d+\.\d+\.\d+(?!.*\d{14}-[0-9a-f]{12})([-+][\w.+-]+)?$/,
    hint: 'a module and a tagged version, such as golang.org/x/text@v0.3.7',
    pin: 'sum',
    needsPin: true,
    fetch: (release, pin, folder) => downloadModule(release, pin, join(folder, 'tree')),
  },
  compiled: [COMPILED],
  async prepare({ tree, runOnline }) {
    if (!lstatIfThere(join(tree, 'go.mod'))?.isFile()) return;
    // go may complete these two, and a patch must find them as they were released.
    const manifests = ['go.mod', 'go.sum']
      .map((name) => join(tree, name))
      .filter((file) => lstatIfThere(file)?.isFile());
    const originals = manifests.map((file) => [file, readFileSync(file)] as const);
    if (lstatIfThere(join(tree, 'go.sum'))?.isSymbolicLink())
      throw new MachineError('bad-dependencies', 'go.sum is a link');
    const { ok, stderr } = await runGo(['list', '-deps', '-test', './...'], tree, join(tree, MODULES));
    if (!ok) throw new MachineError('fetch-failed', `go cannot fetch the dependencies: ${lastLines(stderr, 4)}`);
    await runOnline(WARM_UP);
    for (const [file, content] of originals) writeFileSync(file, content);
  },
  additions: {
    addedBy: addedModules,
    async fetch(changes) {
      const modules = addedModules(changes);
      if (modules.length === 0) return { edits: [], digests: [] };
      return { edits: [{ kind: 'copy-folder', path: ADDED, from: await fetchAsProxy(modules) }], digests: modules };
    },
  },
  environment: () => ({
    GOMODCACHE: `${PROJECT}/${MODULES}`,
    GOCACHE: `${PROJECT}/${COMPILED}`,
    GOPROXY: `file://${PROJECT}/${ADDED}`,
    GOFLAGS: '-mod=mod -modcacherw -buildvcs=false',
    GONOSUMDB: '*',
    GOSUMDB: 'off',
    GOTOOLCHAIN: 'local',
    GOTELEMETRY: 'off',
  }),
};

function addedModules(changes: readonly FileChange[]): string[] {
  const required = (file: FileState | null | undefined): string[] =>
    [
      ...String(file?.content ?? '').matchAll(
        /^[ \t]*(?:require[ \t]+)?([a-z0-9][\w.~/-]*\.[\w.~/-]+)[ \t]+(v\d[\w.+-]*)[ \t]*(?:\/\/.*)?\r?$/gm,
      ),
    ].map(([, name, version]) => `${name}@${version}`);
  const manifest = changes.find(({ path }) => path === 'go.mod');
  const known = new Set(required(manifest?.before));
  return required(manifest?.after).filter((module) => !known.has(module));
}
