import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileIn, folderTree } from '../../../lib/diff/folder-tree.js';
import { MachineError } from '../../../lib/errors.js';
import { lstatIfThere } from '../../../lib/files.js';
import { quote } from '../../../lib/shell.js';
import { textOf } from '../../additions.js';
import { BUILD_CACHE, type InstallContext } from '../../package-manager.js';
import { joinWords } from '../../test-runner.js';
import { FAILED_DOWNLOAD, findFailure, MISSING_ARTIFACT } from './failures.js';
import { POM } from './pom.js';
import { reactorOptions, WITHOUT_LINTERS } from './reactor.js';
import { JARS } from './registry.js';
import { mirrorSettings } from './settings.js';

export const REPOSITORY = `${BUILD_CACHE}/maven`;

const LOG = '.patchassay-maven.log';
const IN_EACH_MODULE = `find . -name ${POM} -not -path './.patchassay/*' -execdir`;

// Surefire fetches its runner only when it has a test to run. It gets one empty class, and none of the project's.
const EMPTY_TEST = 'PatchassayEmptyTest';
const ONLY_THE_EMPTY_TEST = `-Dtest=${EMPTY_TEST} -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false`;

/** Fills the project's own repository. What does not compile yet is left to the case's `setup` and `build`. */
export async function install({ tree, dir, runOnline }: InstallContext): Promise<void> {
  if (!lstatIfThere(join(tree, dir, POM))) return;
  const reactor = joinWords(...reactorOptions({ tree: folderTree(tree), dir }, '.'));
  await runOnline(
    `printf %s ${quote(mirrorSettings())} > /tmp/settings.xml
      mkdir -p ${REPOSITORY} /tmp/empty/target/test-classes
      echo 'public class ${EMPTY_TEST} {}' > /tmp/${EMPTY_TEST}.java
      javac -d /tmp/empty/target/test-classes /tmp/${EMPTY_TEST}.java || exit
      ${IN_EACH_MODULE} cp -R /tmp/empty/target . ';'
      mvn -B -q -s /tmp/settings.xml ${reactor} ${WITHOUT_LINTERS} --fail-at-end test ${ONLY_THE_EMPTY_TEST} -Dmaven.test.failure.ignore=true > ${LOG} 2>&1
      [ $? -le 128 ] || exit
      find ${REPOSITORY} '(' -name _remote.repositories -o -name '*.lastUpdated' ')' -delete
      ${IN_EACH_MODULE} rm -rf target ';'`,
  );
  const output = textOf(fileIn(folderTree(tree), LOG));
  rmSync(join(tree, LOG), { force: true });
  // A case that locks its jars may never run Maven, and the pom of an old release may name what is gone.
  const missing = lstatIfThere(join(tree, JARS)) ? undefined : findFailure(output, MISSING_ARTIFACT);
  const problem = findFailure(output, FAILED_DOWNLOAD) ?? missing;
  if (problem) throw new MachineError('fetch-failed', `Maven cannot fetch the dependencies: ${problem}`);
}
