import { readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../../../lib/errors.js';
import { lstatIfThere, unlessGone } from '../../../lib/files.js';
import { quote } from '../../../lib/shell.js';
import { PROJECT } from '../../../platform/sandbox/environment.js';
import type { Toolchain } from '../../../platform/toolchains/toolchain.js';
import {
  BUILD_CACHE,
  hasAnyFile,
  type InstallContext,
  type LockRequest,
  type PackageManager,
} from '../../package-manager.js';
import { unfetchedAdditions } from '../../unfetched.js';
import { COORDINATES, resolveJars } from './client.js';
import { pomReader } from './declarations.js';
import { JAR_LOCK, JARS } from './registry.js';

const MANIFESTS = ['pom.xml'];

export const maven: PackageManager = {
  name: 'Maven',
  registry: 'maven',
  manifests: MANIFESTS,
  env: {
    CLASSPATH: `${PROJECT}/${JARS}/*`,
    MAVEN_OPTS: `-Dmaven.repo.local=${PROJECT}/${BUILD_CACHE}/maven`,
    // Short runs are quicker without the optimising compiler.
    JAVA_TOOL_OPTIONS: '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xshare:auto',
  },
  buildCaches: [],
  detect: (project) => hasAnyFile(project, MANIFESTS),
  lock,
  install,
  ...unfetchedAdditions(pomReader),
};

async function lock({ release, packages, target }: LockRequest, toolchain: Toolchain): Promise<void> {
  const own = release?.replace('@', ':');
  const wanted = [...(own ? [own] : []), ...packages.map((name) => name.replace('@', ':'))];
  const bad = wanted.find((coordinates) => !COORDINATES.test(coordinates));
  if (bad) throw new InputError(`${bad} must be group:artifact@version`);
  const lines = (await resolveJars(toolchain, wanted)).filter((line) => !line.startsWith(`${own} `));
  writeFileSync(join(target, JAR_LOCK), lines.map((line) => `${line}\n`).join(''));
}

async function install({ tree, runOnline }: InstallContext): Promise<void> {
  if (!lstatIfThere(join(tree, 'pom.xml'))) return;
  // The user's mirrors, without their logins. Only running the tests fetches the test runner.
  const settings = unlessGone(() => readFileSync(join(homedir(), '.m2/settings.xml'), 'utf8')) ?? '';
  const mirrors = /<mirrors>[\s\S]*<\/mirrors>/.exec(settings.replace(/<!--[\s\S]*?-->/g, ''))?.[0] ?? '';
  await runOnline(
    `printf %s ${quote(`<settings>${mirrors}</settings>`)} > /tmp/settings.xml
      mvn -B -q -s /tmp/settings.xml --fail-never test -Dmaven.test.failure.ignore=true
      find ${BUILD_CACHE}/maven -name _remote.repositories -delete
      find . -name pom.xml -not -path './.patchassay/*' -execdir rm -rf target ';'`,
  );
}
