import { isUnbuilt } from '../../../engine/verdict/verdict.js';
import type { Result } from '../../../runtime/executor/result.js';
import { isCorrect } from '../analysis/rates.js';
import type { Attempts, Study } from '../analysis/study.js';

const isEmpty = ({ reason }: Result): boolean => reason === 'no-patch';
const isCompleted = ({ outcome, reason }: Result): boolean =>
  outcome === 'error' ? isUnbuilt({ outcome, reason }) : outcome !== 'unscored';

const CLASSES: Readonly<Record<string, (result: Result) => boolean>> = {
  submitted: () => true,
  completed: isCompleted,
  resolved: isCorrect,
  unresolved: (result) => isCompleted(result) && result.outcome !== 'correct',
  empty_patch: isEmpty,
  error: (result) => !isCompleted(result) && !isEmpty(result),
  infra_failure: ({ outcome }) => outcome === 'unscored',
  ambiguous_failure: () => false,
};

/** SWE-bench's summary of a run, by file name. It knows one patch a case, so each case's first sample stands. */
export function studyAsSweBench({ systems }: Study): Map<string, string> {
  const files = new Map<string, string>();
  for (const [system, attempts] of systems) {
    const stem = system
      .replaceAll('/', '__')
      .replace(/[^\w.+-]|^[.-]/g, '_')
      .slice(0, 200);
    let name = `${stem}.patchassay.json`;
    for (let count = 2; files.has(name); count++) name = `${stem}-${count}.patchassay.json`;
    files.set(name, `${JSON.stringify(summaryOf(attempts), null, 2)}\n`);
  }
  return files;
}

function summaryOf(attempts: readonly Attempts[]): object {
  const firsts = attempts.flatMap(({ results }) => results.toSorted((a, b) => a.sample - b.sample).slice(0, 1));
  const classes = Object.entries(CLASSES).map(
    ([name, holds]) =>
      [
        name,
        firsts
          .filter(holds)
          .map((one) => one.case)
          .sort(),
      ] as const,
  );
  const unscored = firsts.filter(({ outcome }) => outcome === 'unscored');
  return {
    total_instances: attempts.length,
    ...Object.fromEntries(classes.map(([name, ids]) => [`${name}_instances`, ids.length])),
    ...Object.fromEntries(classes.map(([name, ids]) => [`${name}_ids`, ids])),
    incomplete_ids: attempts.flatMap(({ spec, results }) => (results.length === 0 ? spec.id : [])).sort(),
    failure_reasons: Object.fromEntries(unscored.map((one) => [one.case, one.reason])),
    schema_version: 2,
  };
}
