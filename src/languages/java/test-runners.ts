import { posix } from 'node:path';
import type { FileTree } from '../../lib/diff/changes.js';
import { quote } from '../../lib/shell.js';
import { type TestPlan, words } from '../test-runner.js';

const JAVAC = 'javac -nowarn -proc:none -encoding ISO-8859-1';

const holdsTests = (path: string): boolean =>
  /(^|\/)(Test\w*|\w+Tests?|\w+TestCase)\.java$/.test(path) && !path.includes('src/main/');

export function javaRecipe(tree: FileTree): TestPlan {
  return tree.read('pom.xml') ? mavenRecipe(tree) : plainRecipe();
}

function mavenRecipe(tree: FileTree): TestPlan {
  const hasModules = tree.paths().some((path) => /^[^/]+\/pom\.xml$/.test(path));
  const selection = (files: readonly string[]): string =>
    ` -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false -Dtest=${quote(files.map((file) => posix.parse(file).name).join(','))}`;
  return {
    name: 'Maven',
    build: 'mvn -B -o -q compile',
    report: 'junit',
    repeats: 3,
    results: `${hasModules ? '*/' : ''}target/surefire-reports/TEST-*.xml`,
    holdsTests,
    test: (files) => `mvn -B -o -q test -Dmaven.test.failure.ignore=true${files.length > 0 ? selection(files) : ''}`,
  };
}

/** For a sources jar, which has no build file. */
function plainRecipe(): TestPlan {
  return {
    name: 'javac and JUnit',
    build: `${JAVAC} -d classes $(find src/main/java -name '*.java' ! -name module-info.java)`,
    report: 'junit',
    repeats: 3,
    results: '/tmp/results/TEST-*.xml',
    packages: ['org.junit.platform:junit-platform-console-standalone@1.14.2'],
    holdsTests,
    test(files, tree) {
      const chosen = files.length > 0 ? files : tree.paths().filter(holdsTests);
      return [
        `export CLASSPATH="$CLASSPATH:classes:src/main/java:/tmp/tests"`,
        `${JAVAC} -implicit:class -sourcepath src/test/java -d /tmp/tests ${words(chosen)} &&`,
        'java org.junit.platform.console.ConsoleLauncher execute --scan-classpath /tmp/tests --reports-dir /tmp/results',
      ].join('\n');
    },
  };
}
