import type { Command } from 'commander';
import type { NewCaseOptions } from '../../features/authoring/new-case.js';
import { counted, oneLine } from '../../lib/text.js';
import { EXIT } from '../exit-codes.js';
import { addCommand, type CommonFlags, list, repeated, withToolchainFlag } from '../flags.js';
import { indented, print, printJson } from '../output.js';
import { withProgress } from '../progress.js';

const MAX_LISTED = 10;

export function addCaseNew(program: Command): void {
  const description = 'write a case from a fix commit or from two releases, and check it';
  const example = 'case new CVE-2021-44906 --from npm:minimist@1.2.5 --to 1.2.6';
  withToolchainFlag(addCommand(program.command('case').description('make a case'), 'new', description, example))
    .argument('<id>', 'such as a CVE id')
    .option('--commit <ref>', 'the commit that fixes the flaw')
    .option('--repository <address>', 'where that commit is (default: the current folder)')
    .option('--from <release>', 'the vulnerable release: npm:, pypi:, go:, crate: or maven: and NAME@VERSION')
    .option('--to <release>', 'the fixed release, or just its version')
    .option('--out <dir>', 'the folder of the case (default: suite/ID)')
    .option('--tests <dir>', 'your own tests, with poc, variant or regression in their file names')
    .option('--regression <files>', "the project's test files to keep passing (default: all)", list)
    .option('--fix-tests <files>', 'of the test files that the fix changes, those to use, or none (default: all)', list)
    .option('--paths <files>', 'the source files of the fix (default: all that changed)', list)
    .option('--hunks <pattern>', 'of their changes, only the hunks that match')
    .option('--package <name>', 'another package that the tests need', repeated)
    .option('--language <name>', 'default: that of the changed files')
    .option('--cwe <ids>', 'the weaknesses', list)
    .option('--description <text>', 'what a reporter would say, without the fix')
    .option('--disclosed <date>', 'such as 2022-03-17')
    .action(async (id: string, flags: CommonFlags & NewCaseOptions & { package?: string[] }) => {
      const { newCase } = await import('../../features/authoring/new-case.js');
      const made = await withProgress(({ onProgress }) =>
        newCase(id, { ...flags, packages: flags.package, onProgress }),
      );
      if (made.todo.length > 0) process.exitCode = EXIT.saidNo;
      if (flags.json) return printJson(made);
      const section = (title: string, lines: string[]): void => {
        if (lines.length > 0) print(`\n${title}\n${indented(lines.join('\n'))}`);
      };
      print(
        `Wrote ${oneLine(made.file)}. ${made.todo.length === 0 ? 'It passes `patchassay check`.' : 'It cannot judge patches yet.'}`,
      );
      section(
        `Failing before the fix and passing after it: ${counted(made.flipped.length, 'test')}`,
        made.flipped.slice(0, MAX_LISTED).map((name) => oneLine(name, 150)),
      );
      section('Left to fill in', made.todo);
      section('To make it better', made.advice);
    });
}
