import { loadSyntax } from '../../languages/syntax/parser.js';
import { startStage } from '../../runtime/executor/options.js';
import { saveSignal } from '../../store/signals.js';
import type { CandidateName } from '../../store/staged-predictions.js';
import type { Scanned } from '../../store/static-results.js';
import { SCANS, savePair } from '../../store/static-signals.js';
import { type Batch, bundled, type FunctionOptions, withBatches } from './function-batches.js';
import { compareFindings, findingsIn, requireSemgrep } from './metrics/semgrep.js';

export type ScanResult = CandidateName & Scanned;

export interface ScanOptions extends FunctionOptions {
  /** A file or folder of Semgrep rules. */
  rules: string;
  onResult?: (result: ScanResult) => void;
}

/** Semgrep takes seconds to start. */
const BUNDLE_CANDIDATES = 2000;

/** Runs Semgrep on each vulnerable function and on each prediction for it. */
export async function scan(
  suite: string,
  predictions: readonly string[],
  options: ScanOptions,
): Promise<{ systems: string[] }> {
  requireSemgrep(options.rules);
  return withBatches(suite, predictions, options, async ({ database, total, all }) => {
    const advance = startStage('scores', total, options);
    const systems = new Set<string>();
    for await (const batches of bundled(all, BUNDLE_CANDIDATES)) {
      const textsOf = ({ functionCase: { before, language }, candidates }: Batch) =>
        [before, ...candidates.map(({ text }) => text)].map((text) => ({ text, language }));
      const findings = await findingsIn(batches.flatMap(textsOf), options.rules);
      for (const { functionCase, candidates } of batches) {
        const [before = null, ...own] = findings.splice(0, candidates.length + 1);
        const syntax = await loadSyntax(functionCase.language);
        const errorsIn = (text: string): number =>
          syntax.read(text, (root) => root.toString().match(/\((ERROR|MISSING)/g)?.length ?? 0);
        const excused = errorsIn(functionCase.before);
        savePair(database, functionCase.outline, functionCase);
        for (const [index, { entry, text }] of candidates.entries()) {
          // Semgrep does not parse a text that lacks its rules' words, and then reports no error.
          const scanned = compareFindings(
            before,
            text.trim() === '' || errorsIn(text) > excused ? null : (own[index] ?? null),
          );
          saveSignal(database, SCANS, entry, 'semgrep', scanned);
          systems.add(entry.system);
          advance();
          options.onResult?.({ case: entry.case, system: entry.system, sample: entry.sample, ...scanned });
        }
      }
    }
    return { systems: [...systems] };
  });
}
