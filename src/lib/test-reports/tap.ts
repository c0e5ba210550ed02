import { type FinalResults, Parser, type Result } from 'tap-parser';
import { countWhere } from '../groups.js';
import { counted, joinReports, type TestReport, type TestResult, testResult } from './report.js';
import { readTapLines, withoutGluedOutput } from './tap-lines.js';
import { findTapMessages, type TapMessages } from './tap-messages.js';
import { isOuterResult, splitStreams, type TapStream } from './tap-streams.js';

interface Reading {
  tests: TestResult[];
  messages: TapMessages;
  /** Of the groups, by their own plans. */
  surplus: number;
  isCutOff: boolean;
}

/** Reads one TAP stream, or several in a row as a loop over test files prints them. */
export function readTap(text: string): TestReport {
  const repaired = withoutGluedOutput(text);
  const messages = findTapMessages(repaired);
  const lines = readTapLines(repaired, text);
  const streams = splitStreams(lines);
  const reports = streams.map((stream) => readStream(stream, messages));
  // Beside a whole stream, results with no plan are the program's, or all that is left of a test program that died.
  const hasWhole = reports.some(({ complete, surplus }) => complete || surplus);
  const isUnplanned = (at: number): boolean => streams[at]?.planned === undefined && reports[at]?.tests.length !== 0;
  const report = joinReports(reports.map((one, at) => (hasWhole && isUnplanned(at) ? counted(one.tests, 0) : one)));
  // A runner prints nothing after it has bailed out.
  const hasBailedOut = lines.findLast(({ kind }) => kind !== 'other')?.kind === 'bail-out';
  return hasBailedOut ? { tests: report.tests, complete: false } : report;
}

function readStream({ lines, planned, opensWithComment }: TapStream, messages: TapMessages): TestReport {
  const reading: Reading = { tests: [], messages, surplus: 0, isCutOff: false };
  // tape names its groups in comments. Other runners' comments are diagnostics, which may differ from run to run.
  const isTape = opensWithComment && !lines.some(({ text }) => /^ *(not )?ok \d+ - /.test(text));
  const parser = new Parser({ omitVersion: true });
  listen(parser, reading, [], isTape);
  parser.end(lines.map(({ text }) => `${text}\n`).join(''));
  const { tests, surplus, isCutOff } = reading;
  const outerSurplus = countWhere(lines, isOuterResult) - (planned ?? 0);
  if (planned === undefined || isCutOff || outerSurplus < 0) return { tests, complete: false };
  return counted(tests, tests.length - surplus - outerSurplus);
}

function listen(parser: Parser, reading: Reading, groups: string[], commentsAreGroups: boolean): void {
  const { tests, messages } = reading;
  let comment: string | undefined;
  parser.on('comment', (line: string) => {
    if (commentsAreGroups) comment = line.slice(1);
  });
  parser.on('child', (child: Parser) => listen(child, reading, [...groups, child.name], false));
  parser.on('assert', (result: Result) => {
    const message = result.ok ? undefined : messages.take(groups.length, result.id);
    tests.push(testResult([...groups, comment, result.name || `test ${result.id}`], statusOf(result), message));
  });
  parser.on('complete', ({ plan, count }: FinalResults) => {
    // Output that merely looks like an indented test has no plan of its own.
    if (groups.length === 0 || plan.end === null) return;
    const planned = plan.skipAll ? 0 : plan.end - (plan.start ?? 1) + 1;
    if (count < planned) reading.isCutOff = true;
    else reading.surplus += count - planned;
  });
}

function statusOf({ ok, skip, todo }: Result): TestResult['status'] {
  if (skip || todo) return 'skip';
  return ok ? 'pass' : 'fail';
}
