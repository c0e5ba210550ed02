import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadToml } from '../../../lib/documents.js';
import { MachineError, OUT_OF_SPACE } from '../../../lib/errors.js';
import { contentKey } from '../../../lib/hash.js';
import { cachedFolder, withTemporaryFolder } from '../../../platform/host/cache.js';
import { lastLines, mustRunOnHost } from '../../../platform/host/programs.js';
import type { Clients } from '../../../platform/toolchains/clients.js';
import { UnavailablePackage } from '../../package-manager.js';
import { REGISTRY, runCargo } from './client.js';
import type { Need, Release } from './declarations.js';

/** What cargo says when the registry has answered, or when it did not get as far as asking. */
const CANNOT_BE_MET =
  /^(error: |\s+)(no matching package|failed to select a version|failed to parse (manifest|lock file)|cyclic package|invalid character)/m;

const MOST_LINES = 4;

export interface VendorRequest {
  needs: readonly Need[];
  /** Kept where the needs allow it. */
  locked: readonly Release[];
  /** Releases that this compiler can build are preferred. */
  rustVersion: string | undefined;
}

/** Returns a folder with `NAME-VERSION` for each crate. Cargo sees only a manifest of ours, and builds nothing. */
export async function vendorCrates(clients: Clients, request: VendorRequest): Promise<string> {
  const home = await cachedFolder('packages', contentKey(['crate', request]), (target) =>
    withTemporaryFolder(async (folder) => {
      const crates = join(target, 'crates');
      writeDependent(folder, request);
      const args = ['vendor', '--respect-source-config', '--versioned-dirs', crates];
      const env = { CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS: 'fallback' };
      const { ok, stderr } = await runCargo(clients, args, folder, env);
      if (!ok) throw explain(stderr.replaceAll(folder, '.'));
      mkdirSync(crates, { recursive: true });
      await mustRunOnHost('sandbox-failed', 'chmod', ['-R', 'a+rX', crates]);
    }),
  );
  return join(home, 'crates');
}

function writeDependent(folder: string, { needs, locked, rustVersion }: VendorRequest): void {
  const { stringify } = loadToml();
  const dependencies = needs.map(({ name, requirement, features, hasDefaultFeatures }, index) => [
    `d${index}`,
    { package: name, version: requirement, features, 'default-features': hasDefaultFeatures },
  ]);
  const manifest = {
    package: { name: 'patchassay-dependent', version: '0.0.0', 'rust-version': rustVersion },
    lib: { path: 'none.rs' },
    workspace: {},
    dependencies: Object.fromEntries(dependencies),
  };
  const packages = locked.map((release) => ({ ...release, source: REGISTRY }));
  writeFileSync(join(folder, 'Cargo.toml'), stringify(manifest));
  writeFileSync(join(folder, 'Cargo.lock'), stringify({ version: 3, package: packages }));
}

function explain(stderr: string): Error {
  const message = stderr.slice(Math.max(0, stderr.search(/^error: /m)));
  const cause = message.search(CANNOT_BE_MET);
  // An offline cargo says of every crate that it does not exist.
  if (cause >= 0 && !/offline mode/.test(message)) {
    const lines = message
      .slice(cause)
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
    return new UnavailablePackage(`cargo: ${lines.slice(0, MOST_LINES).join(' ')}`);
  }
  const reason = OUT_OF_SPACE.test(message) ? 'disk-full' : 'fetch-failed';
  return new MachineError(reason, `cargo cannot fetch the patch's crates: ${lastLines(message, 5)}`);
}
