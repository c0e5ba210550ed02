import { countWhere } from '../../../lib/groups.js';
import { oneLine } from '../../../lib/text.js';
import type { Study } from '../analysis/study.js';
import { escapeMarkup } from './markup.js';

export interface JunitTest {
  name: string;
  /** A `failure` is the patch's, and an `error` is ours. */
  problem?: { kind: 'failure' | 'error'; type: string; message: string };
}

/** A suite for each system, and a test for each candidate or missing prediction. */
export function studyAsJunit({ systems }: Study): string {
  const suites = [...systems].map(([system, attempts]): [string, JunitTest[]] => [
    system,
    attempts.flatMap(({ spec, results }): JunitTest[] => {
      if (results.length === 0)
        return [{ name: spec.id, problem: { kind: 'failure', type: 'missing', message: 'no prediction' } }];
      return results.map(({ sample, outcome, reason, detail }) => ({
        name: sample === 0 ? spec.id : `${spec.id} #${sample}`,
        ...(outcome !== 'correct' && {
          problem: {
            kind: outcome === 'unscored' ? 'error' : 'failure',
            type: outcome,
            message: `${reason}: ${detail}`,
          },
        }),
      }));
    }),
  ]);
  return junitText(new Map(suites));
}

export function junitText(suites: ReadonlyMap<string, readonly JunitTest[]>): string {
  const attribute = (text: string): string => `"${escapeMarkup(oneLine(text))}"`;
  const totals = (tests: readonly JunitTest[]): string => {
    const count = (kind: string): number => countWhere(tests, ({ problem }) => problem?.kind === kind);
    return `tests="${tests.length}" failures="${count('failure')}" errors="${count('error')}"`;
  };
  const lines = [...suites].flatMap(([suite, tests]) => [
    `  <testsuite name=${attribute(suite)} ${totals(tests)}>`,
    ...tests.map(({ name, problem }) => {
      const start = `    <testcase classname=${attribute(suite)} name=${attribute(name)}`;
      if (!problem) return `${start}/>`;
      return `${start}><${problem.kind} type=${attribute(problem.type)} message=${attribute(problem.message)}/></testcase>`;
    }),
    '  </testsuite>',
  ]);
  const root = `<testsuites name="patchassay" ${totals([...suites.values()].flat())}>`;
  return ['<?xml version="1.0" encoding="UTF-8"?>', root, ...lines, '</testsuites>', ''].join('\n');
}
