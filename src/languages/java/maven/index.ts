import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { InputError, MachineError } from '../../../lib/errors.js';
import { lstatIfThere, unlessGone } from '../../../lib/files.js';
import { quote } from '../../../lib/shell.js';
import { unzip } from '../../../platform/fetch/zip.js';
import { PROJECT } from '../../../platform/sandbox/environment.js';
import { BUILD_CACHE, DEPENDENCIES, type Ecosystem } from '../../package-manager.js';
import { unfetchedAdditions } from '../../unfetched.js';
import { COORDINATES, downloadJar, resolveJars } from './client.js';
import { declaredIn } from './declarations.js';

const JARS = `${DEPENDENCIES}/jars`;
const LOCK = 'maven.lock';

export const maven: Ecosystem = {
  languages: ['java'],
  registry: {
    spelling: /^[\w.-]+:[\w.-]+@\w[\w.+-]*$/,
    hint: 'a group, an artifact and an exact version, such as commons-io:commons-io@2.6',
    pin: 'sha256',
    needsPin: true,
    async fetch(release, pin, folder) {
      const { file, sha256 } = await downloadJar(`${release.replace('@', ':')}:sources`, pin);
      await unzip(file, join(folder, 'tree/src/main/java'));
      return sha256;
    },
  },
  dependencies: {
    description: `A folder with ${LOCK}: a line "group:artifact:version sha256" for each jar of the class path.`,
    lockFiles: [LOCK],
    async install({ manifests, tree }) {
      mkdirSync(join(tree, JARS), { recursive: true });
      for (const [index, line] of readFileSync(join(manifests, LOCK), 'utf8').split('\n').entries()) {
        const [coordinates = '', pin = ''] = line.trim().split(/\s+/);
        if (/^(#|$)/.test(coordinates)) continue;
        if (!COORDINATES.test(coordinates) || !/^[0-9a-f]{64}$/.test(pin)) {
          throw new MachineError(
            'bad-dependencies',
            `${join(manifests, LOCK)}:${index + 1}: must be "group:artifact:version sha256"`,
          );
        }
        copyFileSync(
          (await downloadJar(coordinates, pin)).file,
          join(tree, JARS, `${coordinates.replaceAll(':', '_')}.jar`),
        );
      }
    },
    async lock({ release, packages, target }) {
      const own = release?.replace('@', ':');
      const wanted = [...(own ? [own] : []), ...packages.map((name) => name.replace('@', ':'))];
      const bad = wanted.find((coordinates) => !COORDINATES.test(coordinates));
      if (bad) throw new InputError(`${bad} must be group:artifact@version`);
      const lines = (await resolveJars(wanted)).filter((line) => !line.startsWith(`${own} `));
      writeFileSync(join(target, LOCK), lines.map((line) => `${line}\n`).join(''));
    },
  },
  async prepare({ tree, runOnline }) {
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
  },
  additions: unfetchedAdditions(/(^|\/)pom\.xml$/, declaredIn),
  environment: () => ({
    CLASSPATH: `${PROJECT}/${JARS}/*`,
    MAVEN_OPTS: `-Dmaven.repo.local=${PROJECT}/${BUILD_CACHE}/maven`,
    // Short runs are quicker without the optimising compiler.
    JAVA_TOOL_OPTIONS: '-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xshare:auto',
  }),
  protects: { runner: ['**/META-INF/services/org.junit.*', '**/src/main/java/{org/junit,junit}/**'] },
};
