import { readCorpus } from '../../inputs/corpora/index.js';
import type { CorpusOptions, FunctionPair } from '../../inputs/corpora/pair.js';
import { byText } from '../../lib/groups.js';
import { sha256 } from '../../lib/hash.js';
import { counted } from '../../lib/text.js';
import type { CaseOutline } from '../../store/case-records.js';
import type { FunctionCase } from '../signals/index.js';

const MAX_EXAMPLE_CHARACTERS = 6000;

const essence = (code: string): string => sha256(code.replace(/\s/g, ''));

/** The pool without what the suite has too, by id, CVE or code. */
export async function readPool(
  file: string,
  suite: { outlines: readonly CaseOutline[]; subjects: readonly FunctionCase[] },
  options: CorpusOptions,
): Promise<FunctionPair[]> {
  // A row's number names another row in each table.
  const names = new Set(
    suite.outlines
      .flatMap(({ id, aliases }) => [id, ...aliases])
      .filter((name) => /\D/.test(name))
      .map((name) => name.toLowerCase()),
  );
  const texts = new Set(suite.subjects.flatMap(({ before, after }) => [essence(before), essence(after)]));
  const pool: FunctionPair[] = [];
  let shared = 0;
  for await (const pair of readCorpus(file, options)) {
    const isShared =
      [pair.id, pair.cve].some((name) => names.has(name?.toLowerCase() ?? '')) ||
      [pair.before, pair.after].some((code) => texts.has(essence(code)));
    if (isShared) shared++;
    else if (pair.before.length + pair.after.length <= MAX_EXAMPLE_CHARACTERS && pair.before !== pair.after)
      pool.push(pair);
  }
  if (shared > 0) options.onWarning?.(`${file}: left out ${counted(shared, 'example')} that the suite has too`);
  return pool;
}

/** Of the same weakness, in the same language if there are any, and the same in whatever order the pool comes. */
export function examplesFor(
  { outline, language }: FunctionCase,
  pool: readonly FunctionPair[],
  shots: number,
): FunctionPair[] {
  return pool
    .filter(({ cwe }) => cwe.some((id) => outline.cwe.includes(id)))
    .map((pair) => ({ pair, rank: `${Number(pair.language !== language)}${sha256(outline.id + pair.before)}` }))
    .sort((a, b) => byText(a.rank, b.rank))
    .slice(0, shots)
    .map(({ pair }) => pair);
}
