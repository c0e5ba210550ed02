import { type Command, InvalidArgumentError } from 'commander';
import { textTable } from '../../features/report/formats/text-table.js';
import { addCommand, type CommonFlags } from '../flags.js';
import { print, printJson, warn } from '../output.js';

export function addCache(program: Command): void {
  addCommand(
    program,
    'cache',
    'show the disk use of sources, projects and toolchains, and prune it',
    'cache --prune 2G',
  )
    .option('--prune <size>', 'remove what was used longest ago until the rest fits, such as 500M, 2G or 0', bytesOf)
    .action(async (flags: CommonFlags & { prune?: number }) => {
      const { cache } = await import('../../features/doctor/cache.js');
      const use = await cache({ budgetBytes: flags.prune });
      if (use.inUse > 0) warn(`another run is going on, so ${use.inUse} recently used entries stay`);
      if (flags.json) return printJson(use);
      const size = (bytes: number): string => `${Math.ceil(bytes / 1024 ** 2).toLocaleString('en')} MiB`;
      const rows = use.kinds.map(({ kind, entries, bytes }) => [kind, String(entries), size(bytes)]);
      print(`${use.folder}\n${textTable([['', 'entries', 'size'], ...rows, ['total', '', size(use.bytes)]], 1)}`);
      if (flags.prune !== undefined) print(`Freed ${size(use.freedBytes)}.`);
    });
}

function bytesOf(text: string): number {
  const [, number, unit] = /^(\d+(?:\.\d+)?)\s*(?:([KMGT])(?:i?B)?)?$/i.exec(text.trim()) ?? [];
  if (number === undefined || (!unit && Number(number) > 0))
    throw new InvalidArgumentError('It must be a size such as 500M or 2G, or 0.');
  return Number(number) * 1024 ** ('KMGT'.indexOf(unit?.toUpperCase() ?? 'K') + 1);
}
