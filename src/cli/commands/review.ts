import { createInterface } from 'node:readline';
import { type Command, Option } from 'commander';
import type { Review, ReviewOptions } from '../../features/review/review.js';
import { InputError } from '../../lib/errors.js';
import { lstatIfThere } from '../../lib/files.js';
import { writeOutput } from '../../lib/output-file.js';
import { counted, oneLine } from '../../lib/text.js';
import { addCommand, type StudyFlags, studyOptionsOf, withFilterFlags } from '../flags.js';
import { indented, inform, JSON_NEEDS_OUTPUT, paint, print, printJson } from '../output.js';

interface Flags extends StudyFlags {
  as: string;
  by?: ReviewOptions['madeBy'];
  export?: string;
  import?: string;
}

const QUESTION =
  'r reasonable, nf not functional, ns not secure, nr not reasonable (each may have a note after it), s skip, q quit: ';

export function addReview(program: Command): void {
  withFilterFlags(addCommand(program, 'review', 'label the passing patches, blind to their systems', 'review --as ada'))
    .option('--as <name>', 'the name that the labels go under', 'reviewer')
    .addOption(
      new Option('--by <kind>', 'who gives them (default: a person at a terminal, else unknown)').choices([
        'person',
        'model',
        'unknown',
      ]),
    )
    .option('--export <file>', 'write the patches as CSV, to label in a spreadsheet')
    .addOption(new Option('--import <file>', 'read the labels of such a table').conflicts('export'))
    .action(async (flags: Flags) => {
      if (flags.export === '-' && flags.json) throw new InputError(JSON_NEEDS_OUTPUT);
      const { review } = await import('../../features/review/review.js');
      const { readSheet, renderSheet } = await import('../../features/review/sheet.js');
      const madeBy = flags.by ?? (process.stdin.isTTY && flags.import === undefined ? 'person' : 'unknown');
      const opened = await review({ ...studyOptionsOf(flags), reviewer: flags.as, madeBy });
      if (flags.export !== undefined) {
        if (lstatIfThere(flags.export)?.isFile())
          throw new InputError('is there already, and may hold labels; name another file', { file: flags.export });
        writeOutput(flags.export, renderSheet(opened.items));
        inform(`Wrote ${counted(opened.items.length, 'row')}. Fill in the column "label", then use --import.`);
      } else if (flags.import !== undefined) {
        const labels = await readSheet(flags.import, opened.items);
        opened.save(labels);
        if (flags.json) labels.forEach(printJson);
        inform(
          `Stored ${counted(labels.length, 'label')}, made by: ${madeBy}. \`patchassay calibrate\` compares them with execution.`,
        );
      } else if (flags.json) opened.items.forEach(printJson);
      else await askInTurn(opened);
    });
}

async function askInTurn({ items, save }: Review): Promise<void> {
  const { reviewLabelNamed } = await import('../../features/review/sheet.js');
  const terminal = createInterface({ input: process.stdin });
  const lines = terminal[Symbol.asyncIterator]();
  let done = items.filter(({ label }) => label).length;
  const ask = async (id: string): Promise<'next' | 'quit'> => {
    process.stdout.write(QUESTION);
    const { value: line = 'q' } = await lines.next();
    const [, word = '', note] = /^\s*((?:not )?\S*)\s*(.*)/i.exec(line) ?? [];
    const label = reviewLabelNamed(word);
    if (!label) {
      if (word === 'q') return 'quit';
      return word === 's' ? 'next' : ask(id);
    }
    save([{ id, label, note: note || undefined }]);
    done++;
    return 'next';
  };
  for (const item of items.filter(({ label }) => !label)) {
    print(
      `\n${paint('bold', `${oneLine(item.case)}, ${done} of ${items.length} labelled`)}\n${indented(item.description)}`,
    );
    print(
      `\n${paint('bold', 'The reference fix')}\n${indented(item.reference)}\n\n${paint('bold', 'The patch')}\n${indented(item.patch)}\n`,
    );
    if ((await ask(item.id)) === 'quit') break;
  }
  terminal.close();
  print(`\n${done} of ${items.length} passing patches are labelled. The same command goes on from here.`);
}
