import type { Command } from 'commander';
import { printable } from '../../lib/text.js';
import { addCommand, type CommonFlags, wholeNumber } from '../flags.js';
import { print, printJson } from '../output.js';

export function addTranscript(program: Command): void {
  addCommand(
    program,
    'transcript',
    "an agent's task, output and requests on one case",
    'transcript CVE-2019-10795 my-agent',
  )
    .argument('<case>', 'its id or alias')
    .argument('<system>', 'a system in the store')
    .option('--sample <n>', 'which sample (default: 0)', wholeNumber(0))
    .action(async (id: string, system: string, flags: CommonFlags & { sample?: number }) => {
      const text = await (await import('../../features/agents/transcript.js')).transcript(id, system, flags);
      if (flags.json) printJson({ transcript: text });
      else print(printable(text));
    });
}
