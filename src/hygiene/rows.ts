import { statSync } from 'node:fs';
import { faultOf } from '../assay/faults.js';
import { functionCaseOfProject } from '../assay/function-case.js';
import type { StoreOptions } from '../assay/options.js';
import { isCorpus, readCorpus } from '../cases/corpus/index.js';
import type { CorpusOptions, Pair } from '../cases/corpus/pair.js';
import { loadSuite } from '../cases/suite.js';
import { Database, DEFAULT_STORE } from '../store/database.js';
import { type Fact, type FactKind, saveFacts } from '../store/facts.js';
import { InputError } from '../support/errors.js';
import { unlessGone } from '../support/files.js';
import { sha256 } from '../support/hash.js';
import type { Language } from '../support/languages.js';
import { spellingOf } from '../syntax/lexer.js';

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

/** The same for two functions that differ in layout and comments alone. */
export function codeKey(code: string, language: Language): string {
  return sha256(spellingOf(code, language)).slice(0, 24);
}

/** Rows that share one of these are about the same fix. Data sets shorten a commit's hash to 7 digits or more. */
export function tiesOf({ commit, cve, before, language }: Pair): string[] {
  const hash = commit?.toLowerCase().replace(/^([0-9a-f]{7})[0-9a-f]*$/, '$1');
  return [
    hash && `commit ${hash}`,
    ...cvesIn(cve).map((one) => `cve ${one}`),
    before.trim() && codeKey(before, language),
  ].filter((tie): tie is string => Boolean(tie));
}

/** A cell may list several. */
export function cvesIn(cell = ''): string[] {
  return cell.toUpperCase().match(/CVE-\d+-\d+/g) ?? (cell ? [cell.toUpperCase()] : []);
}

/** An order that depends on the seed and the name, and on nothing else. */
export function rankOf(seed: number, name: string): string {
  return sha256(`${seed} ${name}`).slice(0, 16);
}

export function storeFacts({ store }: StoreOptions, kind: FactKind, source: string, facts: Iterable<Fact>): void {
  const database = Database.open(store ?? DEFAULT_STORE, 'create');
  try {
    saveFacts(database, kind, source, facts);
  } finally {
    database.close();
  }
}

export function tally(counts: Record<string, number>, name: string): void {
  counts[name] = (counts[name] ?? 0) + 1;
}
