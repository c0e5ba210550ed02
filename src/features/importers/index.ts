import { join } from 'node:path';
import { caseSchema } from '../../inputs/cases/schema.js';
import { pinOfImage } from '../../inputs/cases/sources/image.js';
import { folderNameOf, requireFreshFolder, writeCase } from '../../inputs/cases/write.js';
import { InputError } from '../../lib/errors.js';
import { writeOutput } from '../../lib/output-file.js';
import type { ExecutionOptions } from '../../runtime/executor/options.js';
import type { CaseCheck } from '../run/index.js';
import type { Converted, Importer } from './importer.js';
import { importLavrBench } from './l-avrbench.js';
import { importPatchEval } from './patcheval.js';
import { importSecBench } from './sec-bench.js';
import { importSweBench } from './swe-bench.js';
import { checkWithLikelyPins } from './try-pins.js';
import { importVul4j } from './vul4j.js';

const IMPORTERS: Readonly<Record<string, Importer>> = {
  patcheval: importPatchEval,
  'swe-bench': importSweBench,
  'sec-bench': importSecBench,
  vul4j: importVul4j,
  'l-avrbench': importLavrBench,
};

export interface ImportOptions extends Omit<ExecutionOptions, 'only'> {
  /** The new suite's folder. */
  out: string;
  /** Ask each image's registry for its digest, and write that into the case. */
  pin?: boolean;
  /** Run each case's controls, and try other versions of its language on one that fails them. */
  check?: boolean;
}

export type Imported =
  | { case: string; status: 'converted'; file: string; check?: CaseCheck }
  | { case: string; status: 'skipped'; reason: string };

/**
 * Converts another benchmark's own files into a suite. Nothing is run, unless `check` is asked for.
 *
 * @example
 * await importSuite('swe-bench', 'instances.jsonl', { out: 'swe' });
 */
export async function importSuite(benchmark: string, path: string, options: ImportOptions): Promise<Imported[]> {
  const { out, pin } = options;
  const letters = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, '');
  const importer = Object.entries(IMPORTERS).find(([name]) => letters(name) === letters(benchmark))?.[1];
  if (!importer) throw new InputError(`cannot import ${benchmark}; choose one of ${Object.keys(IMPORTERS).join(', ')}`);
  requireFreshFolder(out);
  // All is read first, so that bad input leaves no half of a suite.
  const all: Converted[] = [];
  const folders = new Set<string>();
  for await (const converted of importer(path))
    all.push('draft' in converted ? await vetted(converted, folders, pin) : converted);
  if (all.length === 0) throw new InputError('holds no case', { file: path });

  const predictions = all.flatMap((one) =>
    'draft' in one
      ? (one.functions ?? []).map(
          ({ system, text }) => `${JSON.stringify({ case: one.draft.id, system, function: text })}\n`,
        )
      : [],
  );
  if (predictions.length > 0) writeOutput(join(out, 'predictions.jsonl'), predictions.join(''));
  const imported = all.map(
    (one): Imported =>
      'draft' in one
        ? {
            case: one.draft.id,
            status: 'converted',
            file: writeCase(join(out, folderNameOf(one.draft.id)), one.draft, one.files),
          }
        : { case: one.id, status: 'skipped', reason: one.skipped },
  );
  for (const one of imported) {
    if (options.check && one.status === 'converted') one.check = await checkWithLikelyPins(one.file, options);
  }
  return imported;
}

async function vetted(
  converted: Extract<Converted, { draft: unknown }>,
  folders: Set<string>,
  pin = false,
): Promise<Converted> {
  const { id, source } = converted.draft;
  const [issue] = caseSchema.safeParse(converted.draft).error?.issues ?? [];
  if (issue) return { id, skipped: `${issue.path.join('.')} ${issue.message}` };
  const folder = folderNameOf(id).toLowerCase();
  if (folders.has(folder)) return { id, skipped: 'an earlier row has the same id' };
  folders.add(folder);
  if (pin && source.image) source.sha256 = await pinOfImage(source.image, '.');
  return converted;
}
