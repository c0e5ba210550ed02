import type { ReportFormat } from '../lib/test-reports/report.js';

/**
 * Keeps a runner's results apart from the program's output. It is attached through the environment, so a check's
 * command needs no edit. It appends the records of `lib/test-reports/records.ts` to a file of its own.
 */
export interface Reporter {
  /** The checks with these formats get it. */
  formats: readonly ReportFormat[];
  attach(context: ReporterContext): Attachment;
}

export interface ReporterContext {
  /** Where the sandbox shows the attachment's files, read-only. */
  folder: string;
  /** The file for its records. */
  channel: string;
  /** The project's root in the sandbox. */
  project: string;
  /** The files that the patch or the reference fix changes, which are therefore under test. */
  changedPaths: readonly string[];
}

export interface Attachment {
  /** Text by path. */
  files: Record<string, string>;
  /** The shell expands each value, between double quotes. */
  variables: Record<string, string>;
}
