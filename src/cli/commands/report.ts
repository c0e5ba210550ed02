import type { Command } from 'commander';
import type { ReportFiles } from '../../features/report/report.js';
import { InputError } from '../../lib/errors.js';
import {
  addCommand,
  repeated,
  type StudyFlags,
  studyOptionsOf,
  wholeNumber,
  withGroupFlag,
  withStudyFlags,
} from '../flags.js';
import { inform, JSON_NEEDS_OUTPUT, print, printJson, warn } from '../output.js';

interface Flags extends StudyFlags, ReportFiles {
  full?: boolean;
  evidenceSize?: number;
  cutoff?: string[];
}

export function addReport(program: Command): void {
  const description = 'rates with intervals, on the terminal, as a page, or for a paper';
  withGroupFlag(withStudyFlags(addCommand(program, 'report', description, 'report --html report.html')))
    .option('--full', 'print every section and row, and what the terms mean')
    .option('--cutoff <[system=]date>', "a model's training cut-off: shows the cases before and after it", repeated)
    .option('--html <file>', 'one page that works offline (for any file, - is standard output)')
    .option('--evidence-size <MB>', 'the room on that page for diffs and logs (default: 16)', wholeNumber(1))
    .option('--markdown <file>', 'the whole report')
    .option('--latex <file>', 'its tables of figures')
    .option('--csv <file>', 'a row a system')
    .option('--results-csv <file>', 'a row a candidate')
    .option('--junit <file>', 'a test a candidate')
    .option('--swe-bench <dir>', "a summary in SWE-bench's format for each system")
    .action(async (flags: Flags) => {
      const { html, markdown, latex, csv, resultsCsv, junit, sweBench, full, json } = flags;
      const files = { html, markdown, latex, csv, resultsCsv, junit, sweBench };
      const isPiped = Object.values(files).includes('-');
      if (isPiped && json) throw new InputError(JSON_NEEDS_OUTPUT);
      const { hasStore, missingStore } = await import('../../store/database.js');
      // A CI service would show a file of no tests as a pass.
      if (!hasStore(flags.store) && junit !== undefined) throw missingStore(flags.store);
      if (!hasStore(flags.store)) warn(missingStore(flags.store).message);
      const { report } = await import('../../features/report/report.js');
      const { systems, text, written } = await report({
        ...studyOptionsOf(flags),
        ...files,
        full,
        evidenceMegabytes: flags.evidenceSize,
        cutoffs: flags.cutoff,
      });
      if (json) systems.forEach(printJson);
      else if (!isPiped) print(text);
      if (json && systems.length === 0) inform('There are no executed results to report.');
      if (written.length > 0) inform(`\nWrote ${written.join(', ')}`);
    });
}
