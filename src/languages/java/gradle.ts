import { posix } from 'node:path';
import type { FileChange } from '../../lib/diff/changes.js';
import { subTree } from '../../lib/diff/folder-tree.js';
import { quote } from '../../lib/shell.js';
import { PROJECT } from '../../platform/sandbox/environment.js';
import { BUILD_CACHE, DEPENDENCIES, findFolderWith, type Packages } from '../package-manager.js';
import { joinWords, type ProjectToTest, type TestPlan, textIn } from '../test-runner.js';
import { atEveryDepth, classesOf, findUnrunClasses, holdsTests } from './test-files.js';

export const GRADLE_MANIFESTS = ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'];

const WRAPPER = 'gradle/wrapper/gradle-wrapper.properties';
const DEFAULT_SERIES = '8';
const SCRIPT = `${PROJECT}/${DEPENDENCIES}/gradle/init.gradle`;
const GRADLE = `gradle --no-daemon --console=plain --no-build-cache -g ${PROJECT}/${BUILD_CACHE}/gradle -I ${SCRIPT}`;

// Gradle fetches what tests need only when it runs them, so a task asks for all of that beforehand.
const INIT_SCRIPT = `
allprojects { project ->
  tasks.withType(Test).configureEach {
    ignoreFailures = true
    filter.failOnNoMatchingTests = false
    reports.junitXml.required = true
  }
  tasks.register('fetchForTests') {
    def files = project.configurations
      .matching { it.canBeResolved && it.name =~ /(?i)classpath|processor|agent|jacoco/ }
      .collect { it.incoming.artifactView { lenient = true }.files }
    doLast { files.each { it.files } }
  }
}
`;

/** The wrapper would fetch a program from an address that the project names, so Gradle of its series is pinned. */
export function planGradleTests(project: ProjectToTest): TestPlan {
  const { tree, dir, buildOptions } = project;
  const properties = textIn(tree, posix.join(findFolderWith(project, WRAPPER) ?? dir, WRAPPER));
  const scripts = subTree(tree, dir)
    .paths()
    .filter((path) => GRADLE_MANIFESTS.includes(posix.basename(path)));
  const gradle = joinWords(GRADLE, buildOptions);
  const selection = (files: readonly string[]): string[] => classesOf(files).map((name) => `--tests ${quote(name)}`);
  return {
    name: 'Gradle',
    pins: { gradle: /gradle-(\d+)\./.exec(properties)?.[1] ?? DEFAULT_SERIES },
    install: [
      `mkdir -p ${posix.dirname(SCRIPT)} && printf %s ${quote(INIT_SCRIPT)} > ${SCRIPT}`,
      `${gradle} --continue fetchForTests testClasses > /tmp/log 2>&1 ||`,
      "{ grep -A6 -m1 'What went wrong' /tmp/log || tail /tmp/log; exit 1; }",
    ].join('\n'),
    build: `${gradle} --offline classes`,
    report: 'junit',
    repeats: 3,
    // A subproject need not have a script of its own.
    results: atEveryDepth([...scripts, 'one/deep'], 'build/test-results/*/TEST-*.xml'),
    holdsTests,
    findUnrun: findUnrunClasses,
    test: (files) => joinWords(gradle, '--offline --continue test', ...selection(files)),
  };
}

export function isGradleScript(path: string): boolean {
  return /\.gradle(\.kts)?$|(^|\/)(gradle\.properties|[\w-]+\.versions\.toml)$/.test(path);
}

/** Only Gradle can say what a script asks for, and no patched file runs with a network. */
export function lackedByGradle(changes: readonly FileChange[]): Packages | undefined {
  if (!changes.some(({ path }) => isGradleScript(path))) return undefined;
  const description = 'what its Gradle scripts add, which is never fetched';
  return { edits: [], digests: [], lacking: [{ description, explains: (log) => /\boffline mode\b/.test(log) }] };
}
