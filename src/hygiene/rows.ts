import { statSync } from 'node:fs';
import { faultOf } from '../assay/faults.js';
import { functionCaseOfProject } from '../assay/function-case.js';
import type { StoreOptions } from '../assay/options.js';
import { isCorpus, readCorpus } from '../cases/corpus/index.js';
import type { CorpusOptions, Pair } from '../cases/corpus/pair.js';
import { loadSuite } from '../cases/suite.js';
import { InputError } from '../support/errors.js';
import { unlessGone } from '../support/files.js';

export interface HygieneOptions extends CorpusOptions, StoreOptions {}

/** A corpus's rows, or for each runnable case the functions that its fix changes. */
export async function* pairsOfSuite(suite: string, options: CorpusOptions): AsyncGenerator<Pair> {
  if (isTable(suite)) return yield* readCorpus(suite, options);
  for (const spec of await loadSuite(suite)) {
    const { id, aliases, language, cwe, disclosed, file, fix } = spec;
    const found = await functionCaseOfProject(spec).catch((error) =>
      options.onWarning?.(`${id} is left out: ${faultOf(error).detail}`),
    );
    const cve = [id, ...aliases].find((name) => /^CVE-/i.test(name));
    const described = { id, language, cwe, cve, commit: fix.commit, date: disclosed, place: { file } };
    if (found) yield { ...described, before: found.before, after: found.after };
  }
}

/** A missing file counts as one, for its reader to say so. */
export function isTable(suite: string): boolean {
  return isCorpus(suite) || (suite !== 'bundled' && /\.(jsonl?|[ct]sv|xlsx|parquet|db)$/i.test(suite));
}

/** For the commands that read a corpus once to decide and once to write. Only the first reading warns. */
export function rereadable(corpus: string, options: CorpusOptions): () => AsyncGenerator<Pair> {
  if (corpus === 'bundled' || unlessGone(() => statSync(corpus).isFile()) === false)
    throw new InputError('must be a file of function pairs, not a folder of cases or a pipe', { file: corpus });
  let readings = 0;
  return () => readCorpus(corpus, readings++ === 0 ? options : { ...options, onWarning: undefined });
}
