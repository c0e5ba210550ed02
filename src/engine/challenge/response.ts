import type { TestStatus } from '../../lib/test-reports/report.js';
import type { Observation } from '../phases/observation.js';
import { markerPattern, type Nonces } from './nonces.js';

export interface TestResponse {
  status: TestStatus;
  /** It was reported under its fresh title. */
  isRenamed: boolean;
  /** Its message shows that it ran to its end, and failed only there. */
  hasMarker: boolean;
}

/** What a run of a rewritten check showed, in terms that are the same whatever the nonces were. */
export interface Response {
  /** By their names in the check as it was written. */
  tests: Map<string, TestResponse>;
  showsSign: boolean;
  /** The sites that failed on purpose. */
  failures: string[];
  /** The sites at which a false assertion held. */
  alarms: string[];
  isStopped: boolean;
  seconds: number;
  log: string;
}

export function readResponse(run: Observation, nonces: Nonces): Response {
  const { watched = [], seconds, log } = run;
  const failureMarker = new RegExp(markerPattern(nonces.failure));
  const tests = [...run.tests].map(([name, status]): [string, TestResponse] => [
    name.replaceAll(nonces.title, ''),
    { status, isRenamed: name.includes(nonces.title), hasMarker: failureMarker.test(run.messages.get(name) ?? '') },
  ]);
  const sitesOf = (nonce: string): string[] =>
    watched.filter((word) => word.startsWith(nonce)).map((word) => word.slice(nonce.length));
  return {
    tests: new Map(tests),
    showsSign: watched.includes(nonces.sign),
    failures: sitesOf(nonces.failure).sort(),
    alarms: sitesOf(nonces.alarm).sort(),
    isStopped: run.exceeded !== undefined,
    seconds,
    log,
  };
}
