import { existsSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { FileTree } from '../../lib/diff/changes.js';
import { walk } from '../../lib/files.js';
import type { Tool } from '../../platform/toolchains/toolchain.js';
import type { PinRules } from '../pin-rules.js';
import { firstWordOf, wordsByLine } from '../version-files.js';
import { MVN } from './maven/client.js';
import { readSourceLevel } from './maven/source-level.js';

export const JAVAC: Tool = { name: 'javac', debianPackage: 'default-jdk', versionArguments: ['-version'] };

const HOST_TRUST_STORES = ['/etc/ssl/certs/java/cacerts', '/etc/pki/ca-trust/extracted/java/cacerts'];

/** The oldest source level that each series of the compiler takes. */
const OLDEST_LEVEL: Readonly<Record<string, number>> = { 8: 3, 11: 6, 17: 7, 21: 8, 25: 8 };

const JAVA_PIN: PinRules = {
  name: 'java',
  program: JAVAC,
  packages: ['openjdk'],
  programs: ['java', 'javac', 'jar', 'javap', 'javadoc', 'keytool'],
  normalise: withoutLeadingOne,
  env: ({ prefix }) => ({ JAVA_HOME: dirname(dirname(realpathSync(join(prefix, 'bin/javac')))) }),
  adapt: trustAsTheHostDoes,
  seriesLength: 1,
  series: [
    ['8', '2014-03'],
    ['11', '2018-09'],
    ['17', '2021-09'],
    ['21', '2023-09'],
    ['25', '2025-09'],
  ],
  readVersionFile,
  readSupport,
};

function buildTool(name: string, program: Tool): PinRules {
  return { name, program, packages: [name], skipsDependencies: true, programs: [program.name], seriesLength: 2 };
}

export const JAVA_PINS: readonly PinRules[] = [
  JAVA_PIN,
  buildTool('maven', MVN),
  buildTool('gradle', { name: 'gradle', debianPackage: 'gradle' }),
];

/** Java 8 calls itself 1.8. */
function withoutLeadingOne(version: string): string {
  return version.replace(/^1\.(?=\d)/, '');
}

/** A JDK from conda-forge brings its own trust store, which knows no mirror with a private certificate. */
function trustAsTheHostDoes(prefix: string): void {
  const hostStore = HOST_TRUST_STORES.find((path) => existsSync(path));
  if (!hostStore) return;
  const ownStores = [...walk(prefix)].filter(({ path }) => path.endsWith('lib/security/cacerts'));
  for (const { path } of ownStores) {
    rmSync(join(prefix, path));
    symlinkSync(hostStore, join(prefix, path));
  }
}

function readVersionFile(tree: FileTree): string | undefined {
  const ofSdkman = wordsByLine(tree, '.sdkmanrc').find(([name]) => name === 'java')?.[1];
  return firstWordOf(tree, '.java-version') ?? ofSdkman;
}

async function readSupport(tree: FileTree): Promise<(series: string) => boolean> {
  const level = Number(withoutLeadingOne(readSourceLevel(tree) ?? '8'));
  return (series) => (OLDEST_LEVEL[series] ?? 8) <= level && level <= Number(series);
}
