import type { CheckSpec } from '../../inputs/cases/schema.js';
import { readReport } from '../../lib/test-reports/index.js';
import { byUniqueName, type TestReport, type TestStatus, testResult } from '../../lib/test-reports/report.js';
import {
  describeFinding,
  readFindings,
  type SanitizerFinding,
  sanitizerIsBroken,
} from '../../lib/test-reports/sanitizers.js';
import type { Exceeded } from '../../platform/sandbox/limits.js';
import type { StepResult } from '../../platform/sandbox/step.js';

/** With `report: exit`, the command as a whole is the one test. */
export const WHOLE_COMMAND = '(the command)';

/** What one run of a check showed. */
export interface Observation {
  status: number | null;
  exceeded: Exceeded | undefined;
  /** The tests that count, by their unique names. */
  tests: Map<string, TestStatus>;
  /** Their groups and titles, by the same names. */
  paths: ReadonlyMap<string, readonly string[]>;
  /** What the runner says about those that failed, where it says it test by test. */
  messages: ReadonlyMap<string, string>;
  /** Failed tests that `only` or `except` leave out. */
  ignoredFailures: number;
  complete: boolean;
  printed: boolean;
  /** False when the check has an `expect` that the output does not match. */
  showsSign: boolean;
  findings: string[];
  sanitizerIsBroken: boolean;
  seconds: number;
  log: string;
}

const LOG_END_CHARACTERS = 24_000;

export async function observe(check: CheckSpec, result: StepResult): Promise<Observation> {
  const output = `${result.stdout}\n${result.stderr}\n${result.collected}`;
  const findings = readFindings(output);
  const showsSign = check.expect === undefined || matchesOutput(new RegExp(check.expect, 'm'), result);
  const report =
    check.report === 'exit'
      ? exitReport(result, showsSign, findings)
      : await readReport(
          check.report,
          check.results ? result.collected : check.report === 'unittest' ? result.stderr : result.stdout,
        );
  const [only, except] = [check.only, check.except].map((source) =>
    source === undefined ? undefined : new RegExp(source),
  );
  const counts = (name: string): boolean => (only?.test(name) ?? true) && !except?.test(name);
  const counted = [...byUniqueName(report.tests)].filter(([, { name }]) => counts(name));
  return {
    status: result.status,
    exceeded: result.exceeded,
    tests: new Map(counted.map(([key, { status }]) => [key, status])),
    paths: new Map(counted.map(([key, { path }]) => [key, path])),
    messages: new Map(counted.flatMap(([key, { message }]) => (message ? [[key, headAndTail(message)]] : []))),
    ignoredFailures: report.tests.filter(({ name, status }) => status === 'fail' && !counts(name)).length,
    complete: report.complete,
    printed: result.stdout.trim() !== '',
    showsSign,
    findings: findings.map(describeFinding),
    sanitizerIsBroken: sanitizerIsBroken(output),
    seconds: result.seconds,
    log: stepLog(result),
  };
}

function matchesOutput(sign: RegExp, { stdout, stderr }: StepResult): boolean {
  return sign.test(stdout) || sign.test(stderr);
}

function exitReport({ status }: StepResult, showsSign: boolean, findings: readonly SanitizerFinding[]): TestReport {
  // A leak report replaces the program's own status. Whether the reference shares the leak is judged later.
  const onlyLeaks = findings.length > 0 && findings.every(({ sanitizer }) => sanitizer === 'lsan');
  const succeeded = status === 0 || (status !== null && onlyLeaks);
  if (succeeded && !showsSign) return { tests: [], complete: true };
  return { tests: [testResult([WHOLE_COMMAND], succeeded ? 'pass' : 'fail')], complete: true };
}

/** The head and the tail of a step's output. */
export function stepLog({ stdout, stderr, collected }: StepResult): string {
  const texts = [stdout, collected, stderr].filter((text) => text.trim() !== '');
  return texts.map((text) => headAndTail(text).trimEnd()).join('\n');
}

function headAndTail(text: string): string {
  const leftOut = text.length - 2 * LOG_END_CHARACTERS;
  const kept =
    leftOut <= 0
      ? text
      : `${text.slice(0, LOG_END_CHARACTERS)}\n[${leftOut} characters left out]\n${text.slice(-LOG_END_CHARACTERS)}`;
  // A copy, because a slice would keep the whole output in memory.
  return Buffer.from(kept).toString();
}
