import { extname } from 'node:path';
import { InputError } from '../../lib/errors.js';
import { openOutput, refuseToOverwrite } from '../../lib/output-file.js';
import type { FunctionPair } from './pair.js';

export type WriteRow = (pair: FunctionPair, more?: Record<string, unknown>) => void;

const OTHER_FORMATS = /^\.(csv|tsv|xlsx?|parquet|db|sqlite3?|gz|zip)$/i;

/** Writes corpora in our format. None appears unless `use` succeeds. */
export async function withCorpusFiles<T>(
  files: readonly string[],
  inputs: readonly string[],
  use: (writers: WriteRow[]) => Promise<T>,
): Promise<T> {
  refuseToOverwrite(files, inputs);
  const misnamed = files.find((file) => file === '-' || OTHER_FORMATS.test(extname(file)));
  if (misnamed) throw new InputError('a corpus is written as JSON Lines; name a .jsonl file', { file: misnamed });
  const opened: ReturnType<typeof openCorpus>[] = [];
  try {
    for (const file of files) opened.push(openCorpus(file));
    const result = await use(opened.map(({ write }) => write));
    for (const { finish } of opened) finish();
    return result;
  } finally {
    for (const { abandon } of opened) abandon();
  }
}

function openCorpus(file: string): { write: WriteRow; finish(): void; abandon(): void } {
  const output = openOutput(file);
  const isArray = extname(file).toLowerCase() === '.json';
  let rows = 0;
  return {
    write(pair, more) {
      const line = JSON.stringify({ ...rowOf(pair), ...more });
      output.write(isArray ? `${rows++ === 0 ? '[' : ','}\n${line}` : `${line}\n`);
    },
    finish() {
      if (isArray) output.write(rows === 0 ? '[]\n' : '\n]\n');
      output.finish();
    },
    abandon: output.abandon,
  };
}

/** A row that came in our format keeps its other columns, and its spelling of ours. */
function rowOf({ id, language, cwe, cve, project, commit, date, file, before, after, columns }: FunctionPair): object {
  const described = { language, cwe: cwe.length > 1 ? cwe : (cwe[0] ?? ''), cve, project, commit, date, file };
  const ours = { id, language, before, after };
  const row = { id, ...described, ...columns };
  return { ...row, ...ours };
}
