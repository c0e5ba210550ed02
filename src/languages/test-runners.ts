import { posix } from 'node:path';
import { subTree } from '../lib/diff/folder-tree.js';
import { distinct } from '../lib/groups.js';
import { PACKS } from './index.js';
import type { Language } from './language.js';
import type { CommandRules, MissingNamePatterns, ProjectToTest, TestPlan, TestRunner } from './test-runner.js';
import { inFolder } from './test-steps.js';

/** The runners of every language. */
export function allTestRunners(): TestRunner[] {
  return distinct(Object.values(PACKS).flatMap((pack) => pack.testRunners));
}

/** The plan of the language's first runner that detects the project. */
export function detectTestPlan(language: Language, project: ProjectToTest): TestPlan | undefined {
  for (const runner of PACKS[language].testRunners) {
    const plan = runner.detect?.(project);
    if (plan) return fromTheRoot(plan, project.dir);
  }
  return undefined;
}

/** The plan of the project in `dir`, with commands and paths that start at the tree's root. */
export function fromTheRoot(plan: TestPlan, dir: string): TestPlan {
  if (dir === '.') return plan;
  const there = (command: string | undefined): string | undefined => command && inFolder(dir, command);
  const isOwn = (path: string): boolean => path.startsWith(`${dir}/`);
  const toOwn = (path: string): string => posix.relative(dir, path);
  const toRoot = (path: string): string => (posix.isAbsolute(path) ? path : posix.join(dir, path));
  const testing =
    (test: TestPlan['test']): TestPlan['test'] =>
    (files, tree, only) =>
      inFolder(dir, test(files.filter(isOwn).map(toOwn), subTree(tree, dir), only));
  return {
    ...plan,
    install: there(plan.install),
    setup: there(plan.setup),
    build: there(plan.build),
    results: plan.results
      ?.split(' ')
      .map((path) => asPattern(toRoot(path)))
      .join(' '),
    holdsTests: (path) => isOwn(path) && plan.holdsTests(toOwn(path)),
    findUnrun: (tree, reported) => plan.findUnrun?.(subTree(tree, dir), reported).map(toRoot) ?? [],
    test: testing(plan.test),
    otherModes: plan.otherModes?.map(({ name, test, compile }) => ({
      name,
      test: testing(test),
      compile: compile && testing(compile),
    })),
    fallback(problem) {
      const next = plan.fallback?.(problem);
      return next && fromTheRoot(next, dir);
    },
  };
}

/** A shell expands the pattern unquoted, so a folder's odd characters become wildcards. */
function asPattern(path: string): string {
  return path.replace(/[^\w.*?/@+-]+/g, '*');
}

/** Of every runner, since the tests of one language may start the tools of another. */
export function allMissingNamePatterns(): MissingNamePatterns[] {
  return distinct(allTestRunners().map((runner) => runner.missingNamePatterns));
}

export function allCommandRules(): CommandRules[] {
  return distinct(allTestRunners().flatMap((runner) => runner.commands ?? []));
}

/** A runner's own file that new tests may need. */
export function isTestSupport(path: string): boolean {
  return allTestRunners().some((runner) => runner.supportsTests?.(path));
}

export function matchesMissingName(kind: 'certain' | 'unbuilt' | 'notFound', text: string): boolean {
  return allMissingNamePatterns().some((patterns) => patterns[kind]?.some((pattern) => text.search(pattern) >= 0));
}
