import type { Command } from 'commander';
import { addCommand } from '../flags.js';
import { type FunctionFlags, functionOptionsOf, printSection, withFunctionInput } from '../function-flags.js';
import { printJson } from '../output.js';
import { withProgress } from '../progress.js';

export function addScan(program: Command): void {
  const description = "Semgrep's findings before and after each patch";
  withFunctionInput(addCommand(program, 'scan', description, 'scan pairs.jsonl predictions.jsonl --rules rules.yaml'))
    .requiredOption('--rules <path>', 'a local file or folder of Semgrep rules')
    .action(async (suite: string, predictions: string[], flags: FunctionFlags & { rules: string }) => {
      const { scan } = await import('../../features/signals/scan.js');
      const { systems } = await withProgress(({ above, ...listeners }) =>
        scan(suite, predictions, {
          ...functionOptionsOf(flags),
          ...listeners,
          rules: flags.rules,
          onResult: flags.json ? (result) => above(() => printJson(result)) : undefined,
        }),
      );
      if (!flags.json)
        await printSection(
          flags,
          systems,
          (await import('../../features/report/sections/static-checks.js')).scanSection,
        );
    });
}
