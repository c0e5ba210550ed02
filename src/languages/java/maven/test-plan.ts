import { posix } from 'node:path';
import { subTree } from '../../../lib/diff/folder-tree.js';
import { quote } from '../../../lib/shell.js';
import { firstThatBuilds, joinWords, type ProjectToTest, type TestPlan } from '../../test-runner.js';
import { atEveryDepth, classesOf, findUnrunClasses, holdsTests } from '../test-files.js';
import { POM } from './pom.js';
import { reactorOptions, WITHOUT_LINTERS } from './reactor.js';

const SOME_MODULES_HAVE_NONE = '-DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false';

export function planMavenTests(project: ProjectToTest): TestPlan {
  const { tree, dir, buildOptions } = project;
  const maven = joinWords('mvn -B -o -q', ...reactorOptions(project, dir), WITHOUT_LINTERS, buildOptions);
  const poms = subTree(tree, dir)
    .paths()
    .filter((path) => posix.basename(path) === POM && !/(^|\/)src\//.test(path));
  const selection = (files: readonly string[]): string | false =>
    files.length > 0 && `${SOME_MODULES_HAVE_NONE} -Dtest=${quote(classesOf(files).join(','))}`;
  const plan: TestPlan = {
    name: 'Maven',
    report: 'junit',
    repeats: 3,
    results: atEveryDepth(poms, 'target/surefire-reports/TEST-*.xml'),
    holdsTests,
    findUnrun: findUnrunClasses,
    test: (files) => joinWords(maven, '--fail-at-end test -Dmaven.test.failure.ignore=true', selection(files)),
  };
  // A module may need another's test classes, which `compile` does not make.
  return firstThatBuilds([{ ...plan, build: `${maven} compile` }, plan]);
}
