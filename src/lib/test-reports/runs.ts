import { joinReports, type TestReport } from './report.js';

/** A runner that ends with a summary, which it writes when no test is running any more. */
export interface SummarisingRunner {
  /** With the `g` flag. */
  summary: RegExp;
  /** Reads the run that ends with this summary, at the end of `before`. Undefined if the summary does not fit it. */
  readRun(before: string, summary: RegExpExecArray): { start: number; report: TestReport } | undefined;
  /** Reads text that no summary accounts for. Undefined if no run started in it. */
  readCutOff(text: string): TestReport | undefined;
}

/** How many summaries a run's own tests may print. With no limit, a flood of them would take quadratic time. */
const MOST_NESTED = 8;

/** Reads several runs in a row, from the last. What a test prints lies inside its run, and so starts or ends none. */
export function readRuns(text: string, runner: SummarisingRunner): TestReport {
  const reports: (TestReport | undefined)[] = [];
  let end = text.length;
  const summaries = [...text.matchAll(runner.summary)];
  for (const [at, summary] of [...summaries.entries()].reverse()) {
    if (summary.index >= end) continue;
    const from = summaries[at - MOST_NESTED - 1]?.index ?? 0;
    const run = runner.readRun(text.slice(from, summary.index), summary);
    if (!run) continue;
    reports.push(runner.readCutOff(text.slice(summary.index + summary[0].length, end)), run.report);
    end = from + run.start;
  }
  reports.push(runner.readCutOff(text.slice(0, end)));
  return joinReports(reports.reverse().filter((report) => report !== undefined));
}
