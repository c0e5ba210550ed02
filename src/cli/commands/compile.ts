import type { Command } from 'commander';
import { addCommand, list } from '../flags.js';
import { type FunctionFlags, functionOptionsOf, printSection, withFunctionInput } from '../function-flags.js';
import { printJson } from '../output.js';
import { withProgress } from '../progress.js';

export function addCompile(program: Command): void {
  const description = "whether C and C++ functions compile on their own, beside the developer's fix";
  withFunctionInput(
    addCommand(
      program,
      'compile',
      description,
      'compile pairs.jsonl predictions.jsonl --harness paper --std gnu89,gnu17',
    ),
  )
    .option('--harness <name>', 'inferred, or paper for stub injection as published', 'inferred')
    .option('--std <standards>', 'try each of these values of -std', list)
    .action(
      async (suite: string, predictions: string[], flags: FunctionFlags & { harness: string; std?: string[] }) => {
        const { compile } = await import('../../features/signals/compile.js');
        const { systems } = await withProgress(({ above, ...listeners }) =>
          compile(suite, predictions, {
            ...functionOptionsOf(flags),
            ...listeners,
            harness: flags.harness,
            standards: flags.std,
            onResult: flags.json ? (result) => above(() => printJson(result)) : undefined,
          }),
        );
        if (!flags.json)
          await printSection(
            flags,
            systems,
            (await import('../../features/report/sections/static-checks.js')).compileSection,
          );
      },
    );
}
