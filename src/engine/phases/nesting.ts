import type { Observation } from './observation.js';

/** Each test's groups and its own title, by its name. */
export type TestPaths = Observation['paths'];

export function pathsInRuns(runs: readonly Observation[]): TestPaths {
  return new Map(runs.flatMap(({ paths }) => [...paths]));
}

/** Those of the tests that hold none of the others. One whose path is not known stands alone. */
export function innermost(tests: readonly string[], paths: TestPaths): string[] {
  const pathOf = (test: string): readonly string[] => paths.get(test) ?? [test];
  const groups = new Set<string>();
  for (const path of tests.map(pathOf)) {
    for (let length = 1; length < path.length; length++) groups.add(JSON.stringify(path.slice(0, length)));
  }
  return tests.filter((test) => !groups.has(JSON.stringify(pathOf(test))));
}
