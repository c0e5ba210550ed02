import type { FileTree } from '../../lib/diff/changes.js';
import { hasAnyFile } from '../package-manager.js';
import { hasEntry, type MissingNamePatterns, type TestRunner, words } from '../test-runner.js';
import { GRADLE_MANIFESTS, isGradleScript, planGradleTests } from './gradle.js';
import { planMavenTests } from './maven/test-plan.js';
import { holdsTests } from './test-files.js';
import { restoreMavenTestSettings } from './test-settings.js';

const JAVAC = 'javac -nowarn -proc:none -encoding ISO-8859-1';

const JAVA_ERRORS: MissingNamePatterns = {
  certain: [/cannot find symbol/, /COMPILATION ERROR/, /\.java:\d+: error: /],
  identifiers: [
    /NoSuchMethod(?:Error|Exception): [^(\n]*?([\w]+)(?:\(|$)/m,
    /NoSuchField(?:Error|Exception): .*?(\w+)'?$/m,
    /(?:NoClassDefFoundError|ClassNotFoundException): (?:\w+[./$])*(\w+)$/m,
    /symbol: +(?:method|variable|class) (\w+)/,
  ],
};

export const mavenTest: TestRunner = {
  manifests: ['pom.xml'],
  detect: (project) => (hasEntry(project, 'pom.xml') ? planMavenTests(project) : undefined),
  holdsTestSettings: (path) => /(^|\/)pom\.xml$/.test(path),
  restoreTestSettings: restoreMavenTestSettings,
  protects: { settings: ['**/.mvn/**'] },
  missingNamePatterns: { ...JAVA_ERRORS, unbuilt: [/COMPILATION ERROR/] },
};

export const gradleTest: TestRunner = {
  manifests: GRADLE_MANIFESTS,
  detect: (project) => (hasAnyFile(project, GRADLE_MANIFESTS) ? planGradleTests(project) : undefined),
  // A build script is a program, so nothing in it can be restored.
  hidesTestSettings: isGradleScript,
  protects: {},
  missingNamePatterns: { ...JAVA_ERRORS, unbuilt: [/Compilation (failed|error)/] },
};

/** For a sources jar, which has no build file. A repository without one is built in a way that we do not know. */
export const plainJunit: TestRunner = {
  manifests: [],
  detect({ isDraft }) {
    if (!isDraft) return undefined;
    return {
      name: 'javac and JUnit',
      build: `${JAVAC} -d classes $(find src/main/java -name '*.java' ! -name module-info.java)`,
      report: 'junit',
      repeats: 3,
      results: '/tmp/results/TEST-*.xml',
      packages: ['org.junit.platform:junit-platform-console-standalone@1.14.2'],
      holdsTests,
      test: consoleCommand,
    };
  },
  protects: {
    settings: ['**/junit-platform.properties'],
    settingsInOwnLanguage: [
      '**/META-INF/services/org.{junit,testng,apache.maven.surefire}.*',
      '**/src/main/java/{org/junit,junit}/**',
    ],
  },
  missingNamePatterns: { ...JAVA_ERRORS, unbuilt: [/:\d+: error: /] },
  commands: { interpreters: /^java$/ },
};

function consoleCommand(files: readonly string[], tree: FileTree): string {
  const chosen = files.length > 0 ? files : tree.paths().filter(holdsTests);
  return [
    `export CLASSPATH="$CLASSPATH:classes:src/main/java:/tmp/tests"`,
    `${JAVAC} -implicit:class -sourcepath src/test/java -d /tmp/tests ${words(chosen)} &&`,
    'java org.junit.platform.console.ConsoleLauncher execute --scan-classpath /tmp/tests --reports-dir /tmp/results',
  ].join('\n');
}
