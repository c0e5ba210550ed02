import { statSync } from 'node:fs';
import type { Submission } from '../../inputs/predictions/prediction.js';
import { InputError } from '../../lib/errors.js';
import { unlessGone } from '../../lib/files.js';
import { parsedObject } from '../../lib/json.js';
import { requireWritable, writeOutput } from '../../lib/output-file.js';
import { readText } from '../../lib/tables/index.js';
import { candidateKey } from '../../store/signals.js';
import type { CandidateName } from '../../store/staged-predictions.js';

export interface PredictionRow extends CandidateName {
  [field: string]: unknown;
}

export function fieldsOf(submission: Submission): object {
  return submission.kind === 'files' ? { files: submission.files } : { [submission.kind]: submission.text };
}

/** Throws for a file that is something else, or cannot be written, before anything is paid. */
export async function checkOutput(file: string, isDryRun = false): Promise<void> {
  await readOutput(file);
  if (!isDryRun) requireWritable(file);
}

/** The lines of an earlier output, by their candidates. */
async function readOutput(file: string): Promise<Map<string, string>> {
  const stats = unlessGone(() => statSync(file));
  if (file === '-' || (stats && !stats.isFile())) throw new InputError('--out must name a file', { file });
  const lines = stats ? (await readText(file)).split(/\r?\n/) : [];
  return new Map(
    lines.flatMap((line, index): [string, string][] => {
      if (line.trim() === '') return [];
      const row = rowIn(line);
      if (row) return [[candidateKey(row), line]];
      throw new InputError('is no prediction of ours, and nothing is overwritten; name another --out', {
        file,
        line: index + 1,
      });
    }),
  );
}

let lastWrite: Promise<unknown> = Promise.resolve();

/** Rows of other systems, cases and samples stay, also those that another command wrote while this one worked. */
export function writePredictions(file: string, rows: readonly PredictionRow[]): Promise<void> {
  const written = lastWrite.then(async () => {
    const lines = await readOutput(file);
    for (const row of rows) lines.set(candidateKey(row), JSON.stringify(row));
    writeOutput(file, [...lines.values()].map((line) => `${line}\n`).join(''));
  });
  lastWrite = written.catch(() => undefined);
  return written;
}

function rowIn(line: string): PredictionRow | undefined {
  const row = parsedObject(line);
  return row && ['case', 'system', 'sample'].every((field) => field in row) ? (row as PredictionRow) : undefined;
}
