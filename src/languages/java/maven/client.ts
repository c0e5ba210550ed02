import { copyFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MachineError } from '../../../lib/errors.js';
import { walk } from '../../../lib/files.js';
import { contentKey, hashFile } from '../../../lib/hash.js';
import { cachedFolder, withTemporaryFolder } from '../../../platform/host/cache.js';
import { lastLines, runOnHost } from '../../../platform/host/programs.js';
import { type Clients, clientOptions, requireClient } from '../../../platform/toolchains/clients.js';
import type { Tool } from '../../../platform/toolchains/toolchain.js';

export const MVN: Tool = { name: 'mvn', debianPackage: 'maven' };
export const PLUGIN = 'org.apache.maven.plugins:maven-dependency-plugin:3.6.1';

/** `group:artifact:version`, with an optional `:classifier`. */
export const COORDINATES = /^[\w.-]+:[\w.-]+:\w[\w.+-]*(:[\w-]+)?$/;

/** With the user's own settings, so that their mirror works. Maven never sees a project's pom.xml, whose plugins it would run. */
async function runMaven(clients: Clients, folder: string, goal: string, ...settings: string[]): Promise<void> {
  requireClient(clients, MVN, 'Maven artifacts');
  const args = ['-B', '-q', `${PLUGIN}:${goal}`, `-DoutputDirectory=${join(folder, 'out')}`, ...settings];
  const { ok, stdout, stderr } = await runOnHost('mvn', args, clientOptions(clients, { cwd: folder }));
  if (!ok)
    throw new MachineError(
      'fetch-failed',
      `Maven failed: ${/^\[ERROR\] (.*)/m.exec(stdout)?.[1] ?? lastLines(stderr || stdout, 3)}`,
    );
}

export async function downloadJar(
  clients: Clients,
  coordinates: string,
  pin: string | undefined,
): Promise<{ file: string; sha256: string }> {
  const home = await cachedFolder('packages', contentKey([coordinates, pin]), (target) =>
    withTemporaryFolder(async (folder) => {
      const [group, artifact, version, classifier] = coordinates.split(':');
      await runMaven(
        clients,
        folder,
        'copy',
        `-Dartifact=${[group, artifact, version, 'jar', classifier].filter(Boolean).join(':')}`,
      );
      const file = join(folder, 'out', readdirSync(join(folder, 'out'))[0] as string);
      const found = await hashFile(file, 'sha256', 'hex');
      if (pin && found !== pin)
        throw new MachineError('hash-mismatch', `${coordinates} has the sha256 ${found}, and the case pins ${pin}`);
      copyFileSync(file, join(target, 'artifact.jar'));
    }),
  );
  const file = join(home, 'artifact.jar');
  return { file, sha256: pin ?? (await hashFile(file, 'sha256', 'hex')) };
}

/** These artifacts and all that they need at run time, each as `coordinates sha256`. */
export function resolveJars(clients: Clients, wanted: readonly string[]): Promise<string[]> {
  return withTemporaryFolder(async (folder) => {
    const tags = ['groupId', 'artifactId', 'version', 'classifier'];
    const element = (coordinates: string): string =>
      coordinates
        .split(':')
        .map((part, index) => `<${tags[index]}>${part}</${tags[index]}>`)
        .join('');
    const dependencies = wanted.map((coordinates) => `<dependency>${element(coordinates)}</dependency>`).join('');
    writeFileSync(
      join(folder, 'pom.xml'),
      `<project><modelVersion>4.0.0</modelVersion>${element('patchassay:dependent:0')}<dependencies>${dependencies}</dependencies></project>`,
    );
    await runMaven(clients, folder, 'copy-dependencies', '-Dmdep.useRepositoryLayout=true');
    const jars = [...walk(join(folder, 'out'))].filter(({ path }) => path.endsWith('.jar'));
    return Promise.all(
      jars.map(
        async ({ path }) => `${coordinatesAt(path)} ${await hashFile(join(folder, 'out', path), 'sha256', 'hex')}`,
      ),
    );
  });
}

/** Of the jar at this path in a repository. */
export function coordinatesAt(path: string): string {
  const [name = '', version, artifact, ...group] = path.split('/').reverse();
  const classifier = name.slice(`${artifact}-${version}-`.length, -'.jar'.length);
  return [group.reverse().join('.'), artifact, version, classifier].filter(Boolean).join(':');
}
