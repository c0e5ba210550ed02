import { groupBy, without } from '../../lib/groups.js';
import { stableForm } from '../../lib/test-reports/stable-names.js';
import type { Observation } from './observation.js';

const inNaturalOrder = new Intl.Collator('en', { numeric: true }).compare;
const TWIN_NUMBER = / #\d+$/;

/**
 * A run with its tests under the names that earlier runs gave them, and without the stray lines that looked like
 * results. A known name is only ever given to one test, so no test can stand in for two.
 */
export function recognise(run: Observation, known: readonly string[]): Observation {
  const names = new Set(known);
  return withoutStrays(renamed(run, pairNames(new Set(run.tests.keys()), names)), names);
}

/** The runs of one check, with one name for each test. Earlier runs set the names. */
export function recogniseAll(runs: readonly Observation[]): Observation[] {
  const known = new Set<string>();
  const learn = (run: Observation): Observation => {
    const recognised = recognise(run, [...known]);
    for (const name of recognised.tests.keys()) known.add(name);
    return recognised;
  };
  // Complete runs go first, because they tell which names are tests.
  const clean = runs.map((run) => (run.complete ? learn(run) : undefined));
  return runs.map((run, index) => clean[index] ?? learn(run));
}

/** The known names that are not among these, under the same name or a like one. */
export function findAbsentNames(known: readonly string[], names: readonly string[]): string[] {
  const paired = pairNames(new Set(names), new Set(known)).values();
  return without(known, [...names, ...paired]);
}

/** Pairs new names with the absent ones that differ from them only in a duration, a date, a line number or the like. */
function pairNames(tests: ReadonlySet<string>, known: ReadonlySet<string>): Map<string, string> {
  const absent = groupByForm([...known].filter((name) => !tests.has(name)));
  const unknown = groupByForm([...tests].filter((name) => !known.has(name)));
  const pairs = new Map<string, string>();
  for (const [form, oldNames] of absent) {
    const newNames = unknown.get(form) ?? [];
    // With one more or one fewer, nothing says which is which.
    if (newNames.length !== oldNames.length) continue;
    for (const [index, name] of newNames.entries()) pairs.set(name, oldNames[index] as string);
  }
  return pairs;
}

function groupByForm(names: string[]): Map<string, string[]> {
  return groupBy(names.sort(inNaturalOrder), (name) => stableForm(name.replace(TWIN_NUMBER, '')));
}

function renamed(run: Observation, pairs: ReadonlyMap<string, string>): Observation {
  if (pairs.size === 0) return run;
  const rekey = <Value>(map: ReadonlyMap<string, Value>): Map<string, Value> =>
    new Map([...map].map(([name, value]) => [pairs.get(name) ?? name, value]));
  return { ...run, tests: rekey(run.tests), paths: rekey(run.paths), messages: rekey(run.messages) };
}

/** The runner's own total says how many results are not its own. Those must be among the names that nobody knows. */
function withoutStrays(run: Observation, known: ReadonlySet<string>): Observation {
  if (run.surplus === 0 || known.size === 0) return run;
  const contradicts = (name: string): boolean => {
    const first = run.tests.get(name.replace(TWIN_NUMBER, ''));
    return known.has(name.replace(TWIN_NUMBER, '')) && first !== run.tests.get(name);
  };
  const unknown = [...run.tests.keys()].filter((name) => !known.has(name) && !contradicts(name));
  if (unknown.length < run.surplus) return run;
  // With more new names than stray lines, some are real tests, and so all are kept.
  const strays = new Set(unknown.length === run.surplus ? unknown : []);
  const tests = new Map([...run.tests].filter(([name]) => !strays.has(name)));
  return { ...run, tests, surplus: 0, complete: true };
}
