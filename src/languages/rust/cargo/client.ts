import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { MachineError } from '../../../lib/errors.js';
import { lstatIfThere, unlessGone } from '../../../lib/files.js';
import { hashFile } from '../../../lib/hash.js';
import { newestBelow, previousPatch } from '../../../lib/versions.js';
import { withTemporaryFolder } from '../../../platform/host/cache.js';
import { type HostResult, lastLines, runOnHost } from '../../../platform/host/programs.js';
import { type Clients, clientOptions, requireClient } from '../../../platform/toolchains/clients.js';
import type { Tool } from '../../../platform/toolchains/toolchain.js';

const CARGO: Tool = { name: 'cargo', debianPackage: 'cargo' };

/** Cargo's fixed name for the public registry, whichever mirror serves it. It is no download address. */
export const REGISTRY = 'registry+https://github.com/rust-lang/crates.io-index';

const DEPENDENT = '[package]\nname = "patchassay-dependent"\nversion = "0.0.0"\n[lib]\npath = "none.rs"\n[workspace]';

interface Crate {
  name: string;
  version: string;
  /** The SHA-256 of its archive. */
  checksum?: string | undefined;
}

interface CrateArchive {
  /** In cargo's own cache, so only to be read. */
  file: string;
  checksum: string;
}

/** With the user's own settings, so that their mirror works. Cargo is never asked to build. */
export function runCargo(
  clients: Clients,
  args: readonly string[],
  folder: string,
  env: Record<string, string> = {},
): Promise<HostResult> {
  requireClient(clients, CARGO, 'crates');
  return runOnHost('cargo', [...args, '--color=never'], clientOptions(clients, { cwd: folder, env }));
}

/** Makes `folder` a package that does nothing but depend. Cargo takes a yanked release only from a lock file. */
function writeDependent(folder: string, { name, version }: Crate): void {
  const dependency = `d0 = { package = "${name}", version = "=${version}", default-features = false }`;
  const locked = `[[package]]\nname = "${name}"\nversion = "${version}"\nsource = "${REGISTRY}"`;
  writeFileSync(join(folder, 'Cargo.toml'), `${DEPENDENT}\n[dependencies]\n${dependency}\n`);
  writeFileSync(join(folder, 'Cargo.lock'), `version = 3\n${locked}\n`);
}

/** The archive of a release, which must have the checksum if one is given. */
export async function downloadCrate(clients: Clients, crate: Crate): Promise<CrateArchive> {
  const { name, version, checksum } = crate;
  const isWanted = (archive: CrateArchive): boolean => archive.checksum === checksum;
  const known = (await cachedArchives(crate)).find(isWanted);
  if (known) return known;

  const answer = await withTemporaryFolder(async (folder) => {
    // `info` fetches one archive alone, but needs cargo 1.82 and does not see yanked releases.
    const alone = await runCargo(clients, ['info', `${name}@${version}`], folder);
    if (alone.ok) return alone;
    writeDependent(folder, crate);
    const locked = await runCargo(clients, ['fetch'], folder);
    if (locked.ok) return locked;
    // A lock must spell out the version's build metadata, and a requirement need not.
    rmSync(join(folder, 'Cargo.lock'));
    const unlocked = await runCargo(clients, ['fetch'], folder);
    return unlocked.ok ? unlocked : locked;
  });
  const archives = await cachedArchives(crate);
  const [first] = archives;
  if (!first) {
    const why = answer.ok ? "it is not in cargo's cache afterwards" : lastLines(answer.stderr);
    throw new MachineError('fetch-failed', `cargo cannot fetch ${name}@${version}: ${why}`);
  }
  // Without a pin, every mirror must have served the same archive.
  const allAgree = archives.every((archive) => archive.checksum === first.checksum);
  if (!checksum && allAgree) return first;
  const pinned = archives.find(isWanted);
  if (pinned) return pinned;
  const hashes = [...new Set(archives.map((archive) => archive.checksum))].join(' or ');
  throw new MachineError(
    'hash-mismatch',
    `${name}@${version} has the sha256 ${hashes}, and the case pins ${checksum ?? 'none'}`,
  );
}

/** Cargo lists no versions, and resolves to none that is yanked, as a vulnerable one often is. Its error names those. */
export async function findVersionBefore(name: string, version: string, clients: Clients): Promise<string | undefined> {
  const previous = previousPatch(version);
  if (previous) return previous;
  return withTemporaryFolder(async (folder) => {
    const dependency = `d0 = { package = "${name}", version = "<${version}", default-features = false }`;
    writeFileSync(join(folder, 'Cargo.toml'), `${DEPENDENT}\n[dependencies]\n${dependency}\n`);
    const { ok, stdout, stderr } = await runCargo(clients, ['tree', '--depth=1', '--prefix=none'], folder);
    if (ok) return /^\S+ v(\S+)/.exec(stdout.split('\n')[1] ?? '')?.[1];
    const yanked = stderr.match(/(?<=version )\S+(?= is yanked)/g);
    if (yanked) return newestBelow(yanked, version);
    throw new MachineError('fetch-failed', `cargo finds no ${name} below ${version}: ${lastLines(stderr, 3)}`);
  });
}

/** Cargo keeps a folder for each registry and mirror. */
function cachedArchives({ name, version }: Crate): Promise<CrateArchive[]> {
  const cache = resolve(process.env.CARGO_HOME || join(homedir(), '.cargo'), 'registry', 'cache');
  const list = (folder: string): string[] => unlessGone(() => readdirSync(folder)) ?? [];
  // Build metadata, as in 1.0.0+zlib.1.3, is no part of a version, so advisories leave it out.
  const isRelease = (file: string): boolean =>
    file === `${name}-${version}.crate` || file.startsWith(`${name}-${version}+`);
  const files = list(cache)
    .map((registry) => join(cache, registry))
    .flatMap((folder) => list(folder).flatMap((file) => (isRelease(file) ? join(folder, file) : [])))
    .filter((file) => lstatIfThere(file)?.isFile());
  return Promise.all(files.map(async (file) => ({ file, checksum: await hashFile(file, 'sha256', 'hex') })));
}
