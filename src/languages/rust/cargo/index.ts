import { copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MachineError } from '../../../lib/errors.js';
import { lstatIfThere } from '../../../lib/files.js';
import { unpack } from '../../../platform/fetch/archive.js';
import { withTemporaryFolder } from '../../../platform/host/cache.js';
import { lastLines } from '../../../platform/host/programs.js';
import { PROJECT } from '../../../platform/sandbox/environment.js';
import { BUILD_CACHE, DEPENDENCIES, type Ecosystem } from '../../package-manager.js';
import { unfetchedAdditions } from '../../unfetched.js';
import { downloadCrate, runCargo } from './client.js';
import { declaredIn, isLocked } from './declarations.js';

const HOME = `${DEPENDENCIES}/cargo`;
const SETTINGS = `[source.crates-io]\nreplace-with = "vendored"\n[source.vendored]\ndirectory = "${PROJECT}/${HOME}/crates"\n`;

/** From a folder of ours: cargo takes its settings from where it is started, and a project's could name a program. */
async function askCargo(tree: string, ...args: string[]): Promise<void> {
  const { ok, stderr } = await withTemporaryFolder((folder) =>
    runCargo([...args, '--manifest-path', join(tree, 'Cargo.toml')], folder),
  );
  if (!ok) throw new MachineError('fetch-failed', `cargo cannot fetch the dependencies: ${lastLines(stderr, 5)}`);
}

export const crate: Ecosystem = {
  languages: ['rust'],
  registry: {
    spelling: /^[a-zA-Z][\w-]*@\d+\.\d+\.\d+([-+][\w.+-]+)?$/,
    hint: 'a name and an exact version, such as smallvec@1.6.0',
    pin: 'sha256',
    needsPin: true,
    async fetch(release, pin, folder) {
      const [name = '', version = ''] = release.split('@');
      const { file, checksum } = await downloadCrate({ name, version, checksum: pin });
      copyFileSync(file, join(folder, 'archive'));
      await unpack(join(folder, 'archive'), join(folder, 'tree'));
      return checksum;
    },
  },
  dependencies: {
    description: 'A folder with Cargo.lock, for a project that ships none.',
    lockFiles: ['Cargo.lock'],
    async install({ manifests, tree }) {
      rmSync(join(tree, 'Cargo.lock'), { force: true });
      copyFileSync(join(manifests, 'Cargo.lock'), join(tree, 'Cargo.lock'));
    },
    async lock({ tree, target }) {
      if (!lstatIfThere(join(tree, 'Cargo.lock'))) await askCargo(tree, 'generate-lockfile');
      copyFileSync(join(tree, 'Cargo.lock'), join(target, 'Cargo.lock'));
    },
  },
  compiled: [`${BUILD_CACHE}/cargo`],
  async prepare({ tree, runOnline }) {
    if (!lstatIfThere(join(tree, 'Cargo.toml'))) return;
    if (lstatIfThere(join(tree, 'Cargo.lock'))?.isSymbolicLink())
      throw new MachineError('bad-dependencies', 'Cargo.lock is a link');
    mkdirSync(join(tree, HOME, 'crates'), { recursive: true });
    await askCargo(tree, 'vendor', '--respect-source-config', join(tree, HOME, 'crates'));
    mkdirSync(join(tree, HOME, 'crates'), { recursive: true });
    writeFileSync(join(tree, HOME, 'config.toml'), SETTINGS);
    await runOnline('cargo test --no-run || true');
  },
  additions: unfetchedAdditions(/(^|\/)Cargo\.(toml|lock)$/, declaredIn, isLocked),
  environment: () => ({
    CARGO_HOME: `${PROJECT}/${HOME}`,
    CARGO_TARGET_DIR: `${PROJECT}/${BUILD_CACHE}/cargo`,
    CARGO_NET_OFFLINE: 'true',
    CARGO_INCREMENTAL: '0',
    CARGO_PROFILE_DEV_DEBUG: 'false',
    // An old release must not fail on a lint that is newer than it.
    RUSTFLAGS: '--cap-lints=warn',
  }),
  protects: { runner: ['**/rust-toolchain{,.toml}'] },
};
