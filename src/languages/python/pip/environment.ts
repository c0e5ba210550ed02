import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { unlessGone } from '../../../lib/files.js';
import { quote } from '../../../lib/shell.js';
import { compareVersions } from '../../../platform/toolchains/pin.js';
import type { AdditionContext } from '../../package-manager.js';
import { PYTHON } from '../isolation/search-path.js';
import { OLDEST_CLIENT } from './pip.js';
import { LOCKED_WHEELS } from './registry.js';
import { nameOf } from './requirement.js';

/** The Python that a case's checks run on. */
export interface PythonEnvironment {
  /** Such as 3.11.7. */
  version: string;
  /** The options that make pip choose wheels for it, where it is not the Python that runs pip. */
  pipOptions: string[];
  /** The version of each package that the case has, by name. */
  installed: Map<string, string>;
}

// For any Python that an image may have, version 2 too.
const DESCRIBE = `
import json, os, platform, sys
names = [name for folder in sys.path[1:] if os.path.isdir(folder) for name in os.listdir(folder)]
print(json.dumps([platform.python_version(), platform.machine(), platform.libc_ver(), names]))
`;

type Description = [version: string, machine: string, libc: [name: string, version: string], entries: string[]];

const OLDEST_GLIBC_MINOR = 5;

export async function describeEnvironment({ ask, isImage, folder }: AdditionContext): Promise<PythonEnvironment> {
  const answer = await ask(`${PYTHON} -c ${quote(DESCRIBE)}`);
  const [version, machine, libc, entries]: Description = JSON.parse(answer);
  const locked = unlessGone(() => readdirSync(join(folder, LOCKED_WHEELS))) ?? [];
  // What else the machine happens to have is no part of the case.
  const installed = versionsAmong(isImage ? entries : locked);
  const runsPip = !isImage && compareVersions(version, OLDEST_CLIENT) >= 0;
  if (runsPip) return { version, pipOptions: [], installed };
  const platforms = platformsOf(machine, libc).map((platform) => `--platform=${platform}`);
  return { version, pipOptions: [`--python-version=${version}`, ...platforms], installed };
}

/** From the names in a folder of packages. The first of a name counts. */
function versionsAmong(entries: readonly string[]): Map<string, string> {
  const versions = new Map<string, string>();
  for (const entry of entries.toReversed()) {
    const [, name, version] = /^([^-]+)-([^-]+)(?:-py[\d.]+)?\.(?:dist|egg)-info$/.exec(entry) ?? [];
    if (name && version) versions.set(nameOf(name), version);
  }
  return versions;
}

function platformsOf(machine: string, [libc, version]: Description[2]): string[] {
  if (libc !== 'glibc') return [`musllinux_1_2_${machine}`, `musllinux_1_1_${machine}`];
  const platforms = [];
  for (let minor = Number(version.split('.')[1]); minor >= OLDEST_GLIBC_MINOR; minor--)
    platforms.push(`manylinux_2_${minor}_${machine}`);
  // pip adds the older names of this family itself.
  return [...platforms, `manylinux2014_${machine}`];
}
