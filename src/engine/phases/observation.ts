import type { CheckSpec } from '../../inputs/cases/schema.js';
import { readReport } from '../../lib/test-reports/index.js';
import { readRecords } from '../../lib/test-reports/records.js';
import { byUniqueName, type TestReport, type TestStatus, testResult } from '../../lib/test-reports/report.js';
import {
  describeFinding,
  readFindings,
  type SanitizerFinding,
  sanitizerIsBroken,
} from '../../lib/test-reports/sanitizers.js';
import type { Exceeded } from '../../platform/sandbox/limits.js';
import type { StepResult } from '../../platform/sandbox/step.js';
import type { MayHaveRun } from './sanitizer-use.js';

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
  /** The names of all that they leave out, if none counts. */
  ignored?: string[];
  complete: boolean;
  /** How many of the tests are stray lines, going by the runner's own total. `recognise` finds out which. */
  surplus: number;
  /** The results came on a reporter's channel, and not from text. */
  hasReporter: boolean;
  printed: boolean;
  /** False when the check has an `expect` that the output does not match. */
  showsSign: boolean;
  /** The distinct matches of the check's `watch`. */
  watched?: string[];
  findings: string[];
  sanitizerIsBroken: boolean;
  seconds: number;
  log: string;
}

const LOG_END_CHARACTERS = 24_000;

export async function observe(
  check: CheckSpec & { watch?: string },
  step: StepResult,
  mayHaveRun: MayHaveRun,
): Promise<Observation> {
  const records = readRecords(step.collected);
  const result = { ...step, stderr: step.stderr + records.output, collected: records.rest };
  const output = `${result.stdout}\n${result.stderr}\n${result.collected}`;
  const findings = readFindings(output).filter(({ sanitizer }) => mayHaveRun(sanitizer));
  const showsSign = check.expect === undefined || matchesOutput(new RegExp(check.expect, 'm'), result, records.output);
  const report =
    check.report === 'exit'
      ? exitReport(result, showsSign, findings)
      : (records.report ?? (await readReport(check.report, reportText(check, result))));
  const [only, except] = [check.only, check.except].map((source) =>
    source === undefined ? undefined : new RegExp(source),
  );
  const counts = (name: string): boolean => (only?.test(name) ?? true) && !except?.test(name);
  const counted = [...byUniqueName(report.tests)].filter(([, { name }]) => counts(name));
  // Stray lines may be among those that do not count, and then cannot be found.
  const surplus = Math.max(0, (report.surplus ?? 0) - (report.tests.length - counted.length));
  return {
    status: result.status,
    exceeded: result.exceeded,
    tests: new Map(counted.map(([key, { status }]) => [key, status])),
    paths: new Map(counted.map(([key, { path }]) => [key, path])),
    messages: new Map(counted.flatMap(([key, { message }]) => (message ? [[key, headAndTail(message)]] : []))),
    ignoredFailures: report.tests.filter(({ name, status }) => status === 'fail' && !counts(name)).length,
    ...(counted.length === 0 && { ignored: report.tests.map(({ name }) => name) }),
    complete: report.complete || (report.surplus !== undefined && surplus === 0),
    surplus,
    hasReporter: records.report !== undefined,
    printed: result.stdout.trim() !== '',
    showsSign,
    ...(check.watch && { watched: [...new Set(output.match(new RegExp(check.watch, 'g')))] }),
    findings: findings.map(describeFinding),
    sanitizerIsBroken: sanitizerIsBroken(output) && mayHaveRun(),
    seconds: result.seconds,
    log: stepLog(result),
  };
}

function reportText({ report, results }: CheckSpec, { stdout, stderr, collected }: StepResult): string {
  if (results) return collected;
  // unittest writes to standard error, which a command may merge into the other stream.
  return report === 'unittest' ? `${stdout}\n${stderr}` : stdout;
}

function matchesOutput(sign: RegExp, { stdout, stderr }: StepResult, separated: string): boolean {
  return [stdout, stderr, separated].some((text) => sign.test(text));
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
