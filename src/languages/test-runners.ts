import { distinct } from '../lib/groups.js';
import { PACKS } from './index.js';
import type { Language } from './language.js';
import type { CommandRules, MissingNamePatterns, ProjectToTest, TestPlan, TestRunner } from './test-runner.js';

/** The runners of every language. */
export function allTestRunners(): TestRunner[] {
  return distinct(Object.values(PACKS).flatMap((pack) => pack.testRunners));
}

/** The plan of the language's first runner that detects the project. */
export function detectTestPlan(language: Language, project: ProjectToTest): TestPlan | undefined {
  for (const runner of PACKS[language].testRunners) {
    const plan = runner.detect(project);
    if (plan) return plan;
  }
  return undefined;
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
