import type { Command } from 'commander';
import { counted } from '../../lib/text.js';
import { METRICS } from '../../store/static-results.js';
import { EXIT } from '../exit-codes.js';
import { addCommand, list } from '../flags.js';
import { type FunctionFlags, functionOptionsOf, printSection, withFunctionInput } from '../function-flags.js';
import { printJson, warn } from '../output.js';
import { withProgress } from '../progress.js';

interface Flags extends FunctionFlags {
  metrics?: string[];
  keepDamaged?: boolean;
  baselines?: boolean;
}

export function addScore(program: Command): void {
  const description = "similarity to the developer's fix, beside what a non-fix scores";
  withFunctionInput(
    addCommand(program, 'score', description, 'score pairs.jsonl predictions.jsonl --metrics codebleu,diff_f1'),
  )
    .option('--metrics <names>', `some of ${METRICS.join(', ')} (default: all)`, list)
    .option('--keep-damaged', 'score blank and garbled rows too')
    .option('--baselines', 'with --json, print a line for each baseline too')
    .action(async (suite: string, predictions: string[], flags: Flags) => {
      const { score } = await import('../../features/signals/score.js');
      const { metrics, keepDamaged, baselines, json } = flags;
      const { withheld, systems } = await withProgress(({ above, ...listeners }) =>
        score(suite, predictions, {
          ...functionOptionsOf(flags),
          ...listeners,
          metrics,
          keepDamaged,
          baselines,
          onResult: json ? (result) => above(() => printJson(result)) : undefined,
        }),
      );
      if (withheld > 0) warn(`${counted(withheld, 'candidate')} got no score`);
      if (systems.length === 0) process.exitCode = EXIT.unscored;
      if (json || systems.length === 0) return;
      const { summariseScores } = await import('../../features/report/analysis/score-summary.js');
      const { findUnseenFixes } = await import('../../features/report/analysis/unseen-fixes.js');
      const { scoresSection } = await import('../../features/report/sections/scores.js');
      await printSection(flags, systems, (study) => scoresSection(summariseScores(study), findUnseenFixes(study)));
    });
}
