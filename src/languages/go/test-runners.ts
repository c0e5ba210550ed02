import { posix } from 'node:path';
import type { FileTree } from '../../lib/diff/changes.js';
import { isWithin } from '../../lib/files.js';
import { distinct, groupBy } from '../../lib/groups.js';
import { quote } from '../../lib/shell.js';
import { literally } from '../../lib/text.js';
import {
  firstThatBuilds,
  joinWords,
  type ProjectToTest,
  type TestPath,
  type TestPlan,
  type TestRunner,
  textIn,
  words,
} from '../test-runner.js';
import { commandOfAll } from '../test-steps.js';
import { type GoModule, inModule, isIgnoredByGo, listModules } from './modules/layout.js';

const GO_TEST = 'go test -json -vet=off -count=1';
const ALL = './...';
const WITH_TESTS = `$(go list -e -f '{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}' ${ALL})`;
/** With hundreds of names the command would be unreadable, and the whole package is what is meant. */
const MOST_NAMED_TESTS = 20;

export const goTest: TestRunner = {
  manifests: ['go.mod'],
  detect,
  protects: { tests: ['**/testdata/**'], settings: ['**/go.work'] },
  missingNamePatterns: {
    certain: [/\[(build|setup) failed\]/, /^# \S+.*\n\S+\.go:\d+:\d+: /m],
    identifiers: [
      /\.go:\d+:\d+: (?:undefined: (?:\w+\.)?|unknown field |.*has no field or method )(\w+)/,
      /symbol (\w+) not found in plugin/,
    ],
    unbuilt: [/\[(build|setup) failed\]/, /"Action":"build-fail"/],
  },
  commands: { interpreters: /^go$/ },
};

function detect(project: ProjectToTest): TestPlan {
  const { dir } = project;
  const found = listModules(project);
  const modules = found.length > 0 ? found : [{ dir }];
  const own = modules.filter((module) => module.dir === dir);
  // An example or a tool that has no tests may need what the module does not require.
  return firstThatBuilds([
    planWith(project, modules, { built: modules, packages: ALL }),
    planWith(project, modules, { built: own, packages: ALL }),
    planWith(project, modules, { built: own, packages: WITH_TESTS }),
  ]);
}

function planWith(
  { dir, buildOptions }: ProjectToTest,
  modules: readonly GoModule[],
  { built, packages }: { built: readonly GoModule[]; packages: string },
): TestPlan {
  const builds = built.map((module) => `(${inModule(module, joinWords('go build', buildOptions, packages), dir)})`);
  const testing =
    (options?: string): TestPlan['test'] =>
    (files, tree, only) => {
      const command = joinWords(GO_TEST, buildOptions, options);
      const byModule = groupBy(files, (file) =>
        modules.findLast((module) => isWithin(module.dir, posix.join(dir, file))),
      );
      const chosen = modules.filter((module) => files.length === 0 || byModule.has(module));
      return commandOfAll(
        chosen.map((module) => {
          const own = byModule.get(module);
          const selection = own ? select(own, posix.relative(dir, module.dir), tree, only) : packages;
          return inModule(module, `${command} ${selection}`, dir);
        }),
      );
    };
  const plan: TestPlan = {
    name: 'go test',
    build: builds.join(' && ') || undefined,
    report: 'go-json',
    repeats: 3,
    holdsTests: (path) => path.endsWith('_test.go') && !isIgnoredByGo(path),
    findUnrun: (tree, reported) => findUnrun(tree.paths().filter(plan.holdsTests), tree, reported),
    test: testing(),
    otherModes: [{ name: '-race', test: testing('-race'), compile: testing('-race -exec true') }],
  };
  return plan;
}

function select(files: readonly string[], moduleDir: string, tree: FileTree, only?: readonly TestPath[]): string {
  const names = files.flatMap((file) => testsIn(tree, file));
  const packages = distinct(files.map((file) => `./${posix.relative(moduleDir, posix.dirname(file))}`));
  if (only) return `-run ${quote(only.map(patternOf).join('|'))} ${words(packages)}`;
  const isFew = names.length > 0 && names.length <= MOST_NAMED_TESTS;
  return joinWords(isFew && `-run '^(${names.join('|')})$'`, words(packages));
}

/** A path starts with the package. */
function patternOf([, ...titles]: TestPath): string {
  return titles.map((title) => `^${literally(title)}$`).join('/');
}

function testsIn(tree: FileTree, file: string): string[] {
  return textIn(tree, file).match(/(?<=^func )(Test(?!Main\b)|Example|Fuzz)\w*/gm) ?? [];
}

/** A build tag may keep a file out, and a package may not build. An example runs only if it has an output. */
function findUnrun(files: readonly string[], tree: FileTree, reported: readonly string[]): string[] {
  const names = new Set(reported.map((test) => test.split(' > ').at(-1)));
  return files.filter((file) => testsIn(tree, file).some((name) => name.startsWith('Test') && !names.has(name)));
}
