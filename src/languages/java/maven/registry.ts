import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MachineError } from '../../../lib/errors.js';
import { unzip } from '../../../platform/fetch/zip.js';
import { DEPENDENCIES, type InstallContext } from '../../package-manager.js';
import type { Registry } from '../../registry.js';
import { COORDINATES, downloadJar } from './client.js';

export const JARS = `${DEPENDENCIES}/jars`;
export const JAR_LOCK = 'maven.lock';

export const mavenRegistry: Registry = {
  spelling: /^[\w.-]+:[\w.-]+@\w[\w.+-]*$/,
  hint: 'a group, an artifact and an exact version, such as commons-io:commons-io@2.6',
  pin: 'sha256',
  needsPin: true,
  async fetch(release, pin, folder, clients) {
    const { file, sha256 } = await downloadJar(clients, `${release.replace('@', ':')}:sources`, pin);
    await unzip(file, join(folder, 'tree/src/main/java'));
    return sha256;
  },
  locks: {
    description: `A folder with ${JAR_LOCK}: a line "group:artifact:version sha256" for each jar of the class path.`,
    files: [JAR_LOCK],
    install: installJars,
  },
};

export function jarName(coordinates: string): string {
  return `${coordinates.replaceAll(':', '_')}.jar`;
}

async function installJars(lockFolder: string, { tree, toolchain }: InstallContext): Promise<void> {
  const lockFile = join(lockFolder, JAR_LOCK);
  mkdirSync(join(tree, JARS), { recursive: true });
  for (const [index, line] of readFileSync(lockFile, 'utf8').split('\n').entries()) {
    const [coordinates = '', pin = ''] = line.trim().split(/\s+/);
    if (/^(#|$)/.test(coordinates)) continue;
    if (!COORDINATES.test(coordinates) || !/^[0-9a-f]{64}$/.test(pin))
      throw new MachineError('bad-dependencies', `${lockFile}:${index + 1}: must be "group:artifact:version sha256"`);
    const { file } = await downloadJar(toolchain, coordinates, pin);
    copyFileSync(file, join(tree, JARS, jarName(coordinates)));
  }
}
