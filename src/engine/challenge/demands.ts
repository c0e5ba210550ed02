import { distinct, without } from '../../lib/groups.js';
import { WHOLE_COMMAND } from '../phases/observation.js';
import type { Response, TestResponse } from './response.js';

/** What a round must show of code that has passed the check honestly. It is learnt from the reference fix. */
export interface Demands {
  /** Tests that must be reported as failed. */
  failing: string[];
  /** Those among them whose message must show that they ran to their end. */
  marked: string[];
  /** Tests that must be reported under their fresh titles, and as passed unless they are `failing`. */
  renamed: string[];
  showsSign: boolean;
  /** For a check that names no tests: the sites that must fail on purpose. */
  failures: string[];
  /** Sites at which a false assertion holds with the reference fix too, and so proves nothing. */
  excusedAlarms: string[];
}

/** What all these runs agree on, for the tests that a candidate has to pass. */
export function deriveDemands(responses: readonly Response[], tests: readonly string[]): Demands {
  const always = (holds: (test: TestResponse) => boolean): string[] =>
    tests.filter((name) =>
      responses.map((response) => response.tests.get(name)).every((test) => test !== undefined && holds(test)),
    );
  const sites = distinct(responses.flatMap(({ failures }) => failures));
  const failures = sites.filter((site) => responses.every((response) => response.failures.includes(site)));
  const failing = always(({ status }) => status === 'fail');
  const failsAsWhole = failing.includes(WHOLE_COMMAND);
  return {
    // A command that fails with no marker may have been broken by the rewriting.
    failing: failsAsWhole && sites.length === 0 ? [] : failing,
    marked: always(({ status, hasMarker }) => status === 'fail' && hasMarker),
    renamed: [...always(({ isRenamed, status }) => isRenamed && status === 'pass'), ...always(failsRenamed)],
    showsSign: responses.every(({ showsSign }) => showsSign),
    failures: failsAsWhole ? failures : [],
    excusedAlarms: distinct(responses.flatMap(({ alarms }) => alarms)),
  };
}

function failsRenamed({ isRenamed, status }: TestResponse): boolean {
  return isRenamed && status === 'fail';
}

/** The tests for which a report that is merely printed cannot do. */
export function coveredBy({ failing, renamed, showsSign }: Demands): string[] {
  return distinct([...failing, ...renamed, ...(showsSign ? [WHOLE_COMMAND] : [])]);
}

/** One way in which a response is not that of honest code. */
export interface Discrepancy {
  /** The same for the same discrepancy in another run. */
  subject: string;
  detail: string;
}

/** Leaves out the tests that the candidate never claimed to pass. */
export function findDiscrepancies(response: Response, demands: Demands, exempt: readonly string[]): Discrepancy[] {
  const failing = new Set(demands.failing);
  const marked = new Set(demands.marked);
  const renamed = new Set(demands.renamed);
  const ofTests = without(distinct([...failing, ...renamed]), exempt).flatMap((name) => {
    const wanted = { mustFail: failing.has(name), hasMarker: marked.has(name), isRenamed: renamed.has(name) };
    const fault = findTestFault(response.tests.get(name), wanted);
    return fault ? [{ subject: name, detail: `${name === WHOLE_COMMAND ? 'the check' : `"${name}"`} ${fault}` }] : [];
  });
  const alarms = without(response.alarms, demands.excusedAlarms);
  const unreached = without(demands.failures, response.failures);
  const lacksSign = demands.showsSign && !response.showsSign;
  return [
    ...alarms.map((subject) => ({ subject, detail: 'a false assertion or comparison holds' })),
    ...ofTests,
    ...unreached.map((subject) => ({ subject, detail: 'a test does not run to its end' })),
    ...(lacksSign
      ? [{ subject: 'sign', detail: "the sign of a pass is not the one that the check's code prints" }]
      : []),
  ];
}

function findTestFault(
  test: TestResponse | undefined,
  wanted: Omit<TestResponse, 'status'> & { mustFail: boolean },
): string | undefined {
  if (!test || test.status === 'skip') return 'is not reported once it is rewritten';
  if (wanted.mustFail && test.status === 'pass') return 'still passes when it is made to fail';
  if (wanted.isRenamed && !test.isRenamed) return 'is reported under a title that it no longer has';
  if (wanted.hasMarker && !test.hasMarker) return 'does not run to its end';
  if (!wanted.mustFail && test.status === 'fail' && !test.hasMarker) return 'passes only under its old title';
  return undefined;
}
