import type { Command } from 'commander';
import type { probeLines, Shown } from '../../features/run/show.js';
import { oneLine } from '../../lib/text.js';
import { addCommand, type CommonFlags, wholeNumber } from '../flags.js';
import { indented, paint, print, printJson } from '../output.js';
import { verdictLine } from '../verdict-line.js';

interface Flags extends CommonFlags {
  sample?: number;
  full?: boolean;
}

const MAX_LINES = 80;

export function addShow(program: Command): void {
  const description = 'one candidate: its diff, the phase that decided, the failing tests and the log';
  addCommand(program, 'show', description, 'show CVE-2019-10795 my-model')
    .argument('<case>', 'its id or alias')
    .argument('<system>', 'a system in the store')
    .option('--sample <n>', 'which sample (default: the first)', wholeNumber(0))
    .option('--full', "every phase's log, and nothing shortened")
    .action(async (id: string, system: string, flags: Flags) => {
      const { probeLines, show } = await import('../../features/run/show.js');
      const shown = await show(id, system, flags);
      if (flags.json) printJson(shown);
      else describe(shown, probeLines, flags.full ?? false);
    });
}

function describe(shown: Shown, linesOf: typeof probeLines, full: boolean): void {
  const section = (title: string, text: string | undefined): void => {
    if (text?.trim()) print(`\n${paint('bold', title)}\n${indented(full ? text : shortened(text))}`);
  };
  const lines = (items: string[]): string => items.map((item) => oneLine(item)).join('\n');
  const phases = Object.entries(shown.phases).map(([phase, status]) => `${phase}: ${status}`);
  print(verdictLine(shown));
  section(shown.decidedBy ? `Decided by ${shown.decidedBy}` : 'Why', `${shown.detail}\n${phases.join('  >  ')}`);
  section('Failing tests', lines(shown.failedTests));
  section('Required tests that were not reported as passed', lines(shown.missingTests));
  section('Sanitizer reports', lines(shown.findings));
  section('What the probe found', shown.probe && lines(linesOf(shown.probe)));
  section('A difference on unusual input, which does not count', shown.unusual && lines(linesOf(shown.unusual)));
  section('Repairs', shown.repairs.join(', '));
  section('Notes', lines(shown.notes));
  section(shown.diff ? 'The changes that were tested' : 'What was handed in', shown.diff ?? shown.submission);
  for (const [phase, log] of Object.entries(shown.logs)) {
    if (full || phase === (shown.decidedBy ?? 'controls')) section(`Log of ${phase}`, log);
  }
}

function shortened(text: string): string {
  const lines = text.trimEnd().split('\n');
  if (lines.length <= MAX_LINES) return text;
  const gap = `[${lines.length - MAX_LINES} lines left out; --full shows them]`;
  return [...lines.slice(0, MAX_LINES / 2), gap, ...lines.slice(-MAX_LINES / 2)].join('\n');
}
