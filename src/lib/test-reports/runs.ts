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

/** A flood of summaries that fit nothing must not take quadratic time. */
const MOST_MISFITS = 100;

/** Reads several runs in a row, from the last. What a test prints lies inside its run, and so starts or ends none. */
export function readRuns(text: string, runner: SummarisingRunner): TestReport {
  const reports: (TestReport | undefined)[] = [];
  let end = text.length;
  let misfits = 0;
  for (const summary of [...text.matchAll(runner.summary)].reverse()) {
    if (summary.index >= end || misfits > MOST_MISFITS) continue;
    const run = runner.readRun(text.slice(0, summary.index), summary);
    if (!run) {
      misfits++;
      continue;
    }
    reports.push(runner.readCutOff(text.slice(summary.index + summary[0].length, end)), run.report);
    end = run.start;
  }
  reports.push(runner.readCutOff(text.slice(0, end)));
  return joinReports(reports.reverse().filter((report) => report !== undefined));
}
