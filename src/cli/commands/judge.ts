import type { Command } from 'commander';
import type { JudgeOptions } from '../../features/judge/judge.js';
import { counted } from '../../lib/text.js';
import { EXIT } from '../exit-codes.js';
import { addCommand, list, wholeNumber } from '../flags.js';
import { type FunctionFlags, functionOptionsOf, printSection, withFunctionInput } from '../function-flags.js';
import { amount, callOptionsOf, concludeCalls, withCallFlags, withModelFlags } from '../model-flags.js';
import { inform, printJson } from '../output.js';
import { withProgress } from '../progress.js';

type Flags = FunctionFlags & Omit<JudgeOptions, 'models' | 'prompts'> & { model: string[]; prompt?: string[] };

export function addJudge(program: Command): void {
  const example = 'judge bundled predictions.jsonl --model openai/gpt-6-luna --execute 10';
  const command = addCommand(program, 'judge', 'have models label patches, and measure them against execution', example)
    .requiredOption('--model <provider/name>', 'one judge or several', list)
    .option('--base-url <url>', 'where the judges are served')
    .option('--prompt <names>', 'reference (the default), behaviour, or both', list)
    .option('--temperature <t>', 'not sent unless given', amount)
    .option('--max-tokens <n>', 'of a reply (default: 4096)', wholeNumber(1))
    .option('--constrain', "ask the server to hold the reply to the verdict's schema")
    .option(
      '--execute <n>',
      "run this many cases, drawn at random, and correct the judge's rate by them",
      wholeNumber(2),
    )
    .option('--seed <n>', 'for the draw of --execute (default: 1)', wholeNumber(0));
  withFunctionInput(withCallFlags(withModelFlags(command))).action(
    async (suite: string, predictions: string[], flags: Flags) => {
      const { judge } = await import('../../features/judge/judge.js');
      const systems = new Set<string>();
      const judged = await withProgress(({ above, ...listeners }) =>
        judge(suite, predictions, {
          ...flags,
          ...functionOptionsOf(flags),
          ...callOptionsOf(flags),
          ...listeners,
          models: flags.model,
          prompts: flags.prompt?.flatMap((name) => (name === 'both' ? ['reference', 'behaviour'] : name)),
          onResult: (result) => systems.add(result.system) && flags.json && above(() => printJson(result)),
        }),
      );
      if (flags.json && flags.dryRun) printJson(judged);
      if (!flags.json && systems.size > 0) {
        const { judgedRateBlocks } = await import('../../features/report/sections/judges.js');
        await printSection(flags, [...systems], (study) => ({ blocks: judgedRateBlocks(study) }));
      }
      concludeCalls(judged, flags);
      if (judged.unscored === 0) return;
      inform(
        `Unscored, since no verdict could be read: ${counted(judged.unscored, 'label')}. --constrain or --max-tokens may help.`,
      );
      process.exitCode = EXIT.unscored;
    },
  );
}
