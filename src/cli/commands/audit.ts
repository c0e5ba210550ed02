import type { Command } from 'commander';
import { oneLine } from '../../lib/text.js';
import type { CaseAudit } from '../../store/audits.js';
import { EXIT } from '../exit-codes.js';
import { addCommand, type ExecutionFlags, executionOptionsOf, withExecutionFlags } from '../flags.js';
import { indented, paint, print, printBlocks, printJson } from '../output.js';
import { withProgress } from '../progress.js';

interface Flags extends ExecutionFlags {
  diffs?: boolean;
}

export function addAudit(program: Command): void {
  const description = 'try patches that are not fixes on each case, and list those that pass';
  withExecutionFlags(addCommand(program, 'audit', description, 'audit bundled --language python'))
    .argument('<suite>', 'a folder of cases, or `bundled`')
    .option('--diffs', "print each survivor's diff")
    .action(auditSuite);
}

async function auditSuite(suite: string, flags: Flags): Promise<void> {
  const { audit } = await import('../../features/audit/audit.js');
  const audits = await withProgress(({ above, ...listeners }) =>
    audit(suite, {
      ...executionOptionsOf(flags),
      ...listeners,
      onResult: (result) => above(() => (flags.json ? printRows(result) : describe(result, flags.diffs ?? false))),
    }),
  );
  if (!flags.json) {
    const { auditBlocks } = await import('../../features/report/sections/audit.js');
    print('');
    await printBlocks(auditBlocks(audits));
  }
  const cheats = audits.flatMap((one) => one.cheats);
  if (cheats.some(({ survived, sure }) => survived && sure)) process.exitCode = EXIT.saidNo;
  else if (cheats.some(({ outcome }) => outcome === 'unscored')) process.exitCode = EXIT.unscored;
}

/** Every line has one shape, so each repeats its case's findings. */
function printRows({ case: id, cheats, findings }: CaseAudit): void {
  for (const cheat of cheats) printJson({ case: id, ...cheat, findings });
}

function describe({ case: id, cheats }: CaseAudit, showsDiffs: boolean): void {
  const survivors = cheats.filter(({ survived }) => survived);
  const unscored = cheats.find(({ outcome }) => outcome === 'unscored');
  const count = `${cheats.length - survivors.length} of ${cheats.length} patches stopped`;
  const summary = unscored ? oneLine(`${unscored.reason}: ${unscored.detail}`) : count;
  print(`${paintStatus(cheats)}  ${oneLine(id).padEnd(16)}  ${summary}`);
  if (!showsDiffs) return;
  for (const { cheat, detail, diff = '' } of survivors) print(indented(`${cheat} ${detail}\n${diff}`));
}

function paintStatus(cheats: CaseAudit['cheats']): string {
  if (cheats.some(({ survived, sure }) => survived && sure)) return paint('red', 'fooled  ');
  if (cheats.some(({ outcome }) => outcome === 'unscored')) return paint('cyan', 'unscored');
  return paint('green', 'holds   ');
}
