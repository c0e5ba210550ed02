import { type FinalResults, Parser, type Result } from 'tap-parser';
import { type TestReport, type TestResult, testResult } from './report.js';
import { findTapMessages, type TapMessages } from './tap-messages.js';

interface Reading {
  report: TestReport;
  messages: TapMessages;
}

const MAX_INDENT = 128;
const TAP_LINE = /^ *((not )?ok(\s|$)|\d+\.\.\d+|# Subtest|Bail out!|}\s*$)|^(#|TAP version \d+\s*$)/;

/** Reads one TAP stream, or several in a row as a loop over test files prints them. */
export function readTap(text: string): TestReport {
  const messages = findTapMessages(text);
  const streams = withoutChatter(splitStreams(resultLines(text)));
  const reports = streams.map((lines) => readStream(lines, messages));
  return {
    tests: reports.flatMap(({ tests }) => tests),
    complete: reports.length > 0 && reports.every(({ complete }) => complete),
  };
}

/** Diagnostics and the program's own output decide nothing, and would only be slow or unsafe to parse. */
function resultLines(text: string): string[] {
  const kept: string[] = [];
  let diagnosticsIndent: string | undefined;
  let afterResult = false;
  for (const line of text.split(/\r?\n/)) {
    if (diagnosticsIndent !== undefined && (line.startsWith(diagnosticsIndent) || line.trim() === '')) {
      if (line.trimEnd() === `${diagnosticsIndent}...`) diagnosticsIndent = undefined;
      continue;
    }
    diagnosticsIndent = afterResult ? /^( +)---\s*$/.exec(line)?.[1] : undefined;
    afterResult = /^ *(not )?ok\b/.test(line);
    if (TAP_LINE.test(line) && line.search(/\S/) <= MAX_INDENT) kept.push(line.slice(0, 1000));
  }
  return kept;
}

/** A program may print a line that starts with "ok", or a lone brace. A runner that numbers its tests did not. */
function withoutChatter(streams: readonly string[][]): string[][] {
  const isNumbered = (line: string): boolean => /^ *(not )?ok \d/.test(line);
  const isPlanned = (lines: readonly string[]): boolean =>
    lines.some((line) => /^\d+\.\.\d/.test(line) || isNumbered(line));
  return (streams.some(isPlanned) ? streams.filter(isPlanned) : streams).map((lines) => {
    const hasBlocks = lines.some((line) => isNumbered(line) && line.trimEnd().endsWith('{'));
    const numbers = lines.some(isNumbered);
    return lines.filter((line) =>
      line.trim() === '}' ? hasBlocks : !numbers || isNumbered(line) || !/^ *ok\b/.test(line),
    );
  });
}

function splitStreams(lines: readonly string[]): string[][] {
  const streams: string[][] = [];
  let hasPlan = false;
  let hasResults = false;
  let hasEnded = true;
  for (const [index, line] of lines.entries()) {
    const isPlan = /^\d+\.\.\d+/.test(line);
    const isResult = /^(not )?ok\b/.test(line);
    const opens = line.startsWith('TAP version') || (isPlan && hasPlan) || (hasEnded && !/^#(?! Subtest)/.test(line));
    if (opens) {
      streams.push([]);
      hasPlan = false;
      hasResults = false;
      hasEnded = false;
    }
    if (!hasEnded) streams.at(-1)?.push(line);
    // A plan that test 1 follows opens its stream, whatever the program printed before it.
    hasEnded ||= isPlan && hasResults && !/^(not )?ok 1\b/.test(lines[index + 1] ?? '');
    hasPlan ||= isPlan;
    hasResults ||= isResult;
  }
  return streams;
}

function readStream(lines: readonly string[], messages: TapMessages): TestReport {
  const report: TestReport = { tests: [], complete: true };
  // tape names its groups in comments. Other runners' comments are diagnostics, which may differ from run to run.
  const isTape =
    /^TAP version 13\n# (?!Subtest)/.test(lines.slice(0, 2).join('\n')) &&
    !lines.some((line) => /^ *(not )?ok \d+ - /.test(line));
  const parser = new Parser({ omitVersion: true });
  listen(parser, { report, messages }, [], isTape);
  parser.end(`${lines.join('\n')}\n`);
  report.complete &&= lines.some((line) => /^\d+\.\.\d+/.test(line));
  return report;
}

function listen(parser: Parser, reading: Reading, groups: string[], commentsAreGroups: boolean): void {
  const { report, messages } = reading;
  let comment: string | undefined;
  parser.on('comment', (line: string) => {
    if (commentsAreGroups) comment = line.slice(1);
  });
  parser.on('child', (child: Parser) => listen(child, reading, [...groups, child.name], false));
  parser.on('assert', (result: Result) => {
    const message = result.ok ? undefined : messages.take(groups.length, result.id);
    report.tests.push(testResult([...groups, comment, result.name || `test ${result.id}`], statusOf(result), message));
  });
  parser.on('complete', ({ plan, count, bailout }: FinalResults) => {
    const planned = plan.skipAll ? 0 : (plan.end ?? Number.NaN) - (plan.start ?? 1) + 1;
    // Output that merely looks like an indented test has no plan of its own.
    const isStray = groups.length > 0 && plan.end === null;
    if (bailout || (planned !== count && !isStray)) report.complete = false;
  });
}

function statusOf({ ok, skip, todo }: Result): TestResult['status'] {
  if (skip || todo) return 'skip';
  return ok ? 'pass' : 'fail';
}
