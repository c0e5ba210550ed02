import { posix } from 'node:path';
import type { FileTree } from '../../lib/diff/changes.js';
import { isWithin } from '../../lib/files.js';
import { distinct, groupBy } from '../../lib/groups.js';
import {
  firstThatBuilds,
  joinWords,
  type ProjectToTest,
  type TestPlan,
  type TestRunner,
  textIn,
  words,
} from '../test-runner.js';
import { commandOfAll } from '../test-steps.js';
import { type GoModule, inModule, isIgnoredByGo, listModules } from './modules/layout.js';

const GO_TEST = 'go test -json -vet=off -count=1';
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
  const { dir, buildOptions } = project;
  const found = listModules(project);
  const modules = found.length > 0 ? found : [{ dir }];
  const building = (some: readonly GoModule[]): string | undefined =>
    some.map((module) => `(${inModule(module, joinWords('go build', buildOptions, './...'), dir)})`).join(' && ') ||
    undefined;
  const testing =
    (options?: string): TestPlan['test'] =>
    (files, tree) => {
      const command = joinWords(GO_TEST, buildOptions, options);
      const byModule = groupBy(files, (file) =>
        modules.findLast((module) => isWithin(module.dir, posix.join(dir, file))),
      );
      const chosen = modules.filter((module) => files.length === 0 || byModule.has(module));
      return commandOfAll(
        chosen.map((module) => {
          const selection = select(byModule.get(module) ?? [], posix.relative(dir, module.dir), tree);
          return inModule(module, `${command} ${selection}`, dir);
        }),
      );
    };
  const plan: TestPlan = {
    name: 'go test',
    report: 'go-json',
    repeats: 3,
    holdsTests: (path) => path.endsWith('_test.go') && !isIgnoredByGo(path),
    findUnrun: (tree, reported) => findUnrun(tree.paths().filter(plan.holdsTests), tree, reported),
    test: testing(),
    otherModes: [{ name: '-race', test: testing('-race'), compile: testing('-race -exec true') }],
  };
  const own = modules.filter((module) => module.dir === dir);
  return firstThatBuilds([
    { ...plan, build: building(modules) },
    { ...plan, build: building(own) },
  ]);
}

function select(files: readonly string[], moduleDir: string, tree: FileTree): string {
  if (files.length === 0) return './...';
  const names = files.flatMap((file) => testsIn(tree, file));
  const packages = distinct(files.map((file) => `./${posix.relative(moduleDir, posix.dirname(file))}`));
  const isFew = names.length > 0 && names.length <= MOST_NAMED_TESTS;
  return joinWords(isFew && `-run '^(${names.join('|')})$'`, words(packages));
}

function testsIn(tree: FileTree, file: string): string[] {
  return textIn(tree, file).match(/(?<=^func )(Test(?!Main\b)|Example|Fuzz)\w*/gm) ?? [];
}

/** A build tag may keep a file out, and a package may not build. An example runs only if it has an output. */
function findUnrun(files: readonly string[], tree: FileTree, reported: readonly string[]): string[] {
  const names = new Set(reported.map((test) => test.split(' > ').at(-1)));
  return files.filter((file) => testsIn(tree, file).some((name) => name.startsWith('Test') && !names.has(name)));
}
