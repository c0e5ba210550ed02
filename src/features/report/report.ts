import { join, resolve } from 'node:path';
import { InputError } from '../../lib/errors.js';
import { writeOutput } from '../../lib/output-file.js';
import { summariseCases } from './analysis/cases.js';
import type { Groups } from './analysis/groups.js';
import { type StudyOptions, withStudy } from './analysis/study.js';
import { type SystemSummary, summariseSystems } from './analysis/summary.js';
import { resultsAsCsv, summariesAsCsv } from './formats/csv.js';
import { studyAsJunit } from './formats/junit.js';
import { sectionsAsLatex } from './formats/latex.js';
import { sectionsAsMarkdown } from './formats/markdown.js';
import { studyAsSweBench } from './formats/swe-bench.js';
import { sectionsAsText } from './formats/terminal.js';
import { renderPage } from './page/index.js';
import { buildSections } from './sections/index.js';

/** Where to write each format. `-` is standard output. */
export interface ReportFiles {
  /** One page that works offline. */
  html?: string;
  markdown?: string;
  latex?: string;
  /** A row a system. */
  csv?: string;
  /** A row a candidate. */
  resultsCsv?: string;
  junit?: string;
  /** A folder, which gets a summary for each system. */
  sweBench?: string;
}

export interface ReportOptions extends StudyOptions, ReportFiles {
  groups?: Groups;
  /** Training cut-offs, as `2024-06-30` for every system or as `name=2024-06-30` for one. */
  cutoffs?: readonly string[];
  /** Give `text` the sections that are mostly for looking things up. */
  full?: boolean;
  /** How much room the page gives to its patches' diffs and logs. The default is 16, and the most 400. */
  evidenceMegabytes?: number;
}

export interface Report {
  /** Best first. */
  systems: SystemSummary[];
  /** For a terminal. Its wording and layout may change. */
  text: string;
  /** The files that were written. */
  written: string[];
}

/**
 * Summarises the store, and writes the formats asked for.
 *
 * @example
 * const { systems } = await report({ html: 'report.html' });
 */
export function report(options: ReportOptions = {}): Promise<Report> {
  return withStudy(options, (study) => {
    const systems = summariseSystems(study);
    const cases = summariseCases(study);
    const sections = buildSections(study, systems, cases, options);
    const formats: Record<Exclude<keyof ReportFiles, 'sweBench'>, () => string> = {
      html: () =>
        renderPage(
          study,
          systems.map(({ system }) => system),
          cases,
          sections,
          options.evidenceMegabytes,
        ),
      markdown: () => sectionsAsMarkdown(sections),
      latex: () => sectionsAsLatex(sections),
      csv: () => summariesAsCsv(systems),
      resultsCsv: () => resultsAsCsv(study),
      junit: () => studyAsJunit(study),
    };
    const outputs = Object.entries(formats).flatMap(([format, render]): [string, () => string][] => {
      const file = options[format as keyof typeof formats];
      return file === undefined ? [] : [[file, render]];
    });
    const { sweBench } = options;
    for (const [name, content] of sweBench === undefined ? [] : studyAsSweBench(study)) {
      outputs.push([join(sweBench as string, name), () => content]);
    }
    const files = outputs.map(([file]) => file);
    const twice = files.find((file, index) => files.findIndex((other) => resolve(other) === resolve(file)) !== index);
    if (twice !== undefined) throw new InputError('is named for two formats', { file: twice });
    const written = files.filter((file) => file !== '-');

    const text = sectionsAsText(sections, options.full ?? false);
    for (const [file, render] of outputs) writeOutput(file, render());
    return { systems, text, written };
  });
}
