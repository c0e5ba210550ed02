import type { Command } from 'commander';
import { addCommand, type CommonFlags, type FilterFlags, filterOf, withFilterFlags } from '../flags.js';
import { printBlocks, printJson } from '../output.js';

export function addCompare(program: Command): void {
  const description = 'whether one system is really better than another, and where they disagree';
  withFilterFlags(addCommand(program, 'compare', description, 'compare new-agent old-agent'))
    .argument('<a>', 'a system in the store')
    .argument('<b>', 'another')
    .action(async (a: string, b: string, flags: CommonFlags & FilterFlags) => {
      const { hasStore, missingStore } = await import('../../store/database.js');
      if (!hasStore(flags.store)) throw missingStore(flags.store);
      const { compare } = await import('../../features/report/analysis/compare.js');
      const comparison = await compare(a, b, { store: flags.store, only: filterOf(flags) });
      if (flags.json) return printJson(comparison);
      const { comparisonBlocks } = await import('../../features/report/sections/differences.js');
      await printBlocks(comparisonBlocks(comparison));
    });
}
