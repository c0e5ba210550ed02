import { extname } from 'node:path';
import { findDamage } from '../../inputs/corpora/damage.js';
import type { FunctionPair } from '../../inputs/corpora/pair.js';
import { withCorpusFiles } from '../../inputs/corpora/write.js';
import { cweNamed } from '../../lib/cwe.js';
import { InputError } from '../../lib/errors.js';
import { byText, groupBy } from '../../lib/groups.js';
import { DEFAULT_SEED } from '../../lib/stats/random.js';
import { rankOf } from '../../lib/stats/rank.js';
import { counted } from '../../lib/text.js';
import { type HygieneOptions, rereadable } from './rows.js';
import { tally } from './tally.js';
import { codeKey, tiesOf } from './ties.js';

export interface SampleOptions extends HygieneOptions {
  out: string;
  /** Rows of each weakness. */
  perCwe: number;
  /** The weaknesses to draw from. The default is all. */
  cwes?: readonly string[];
  /** Only this many weaknesses: those with the most rows. */
  topCwes?: number;
  /** Few-shot examples of each weakness, written beside `out`. */
  pool?: number;
  /** Smaller numbers of rows a weakness. Each gives a subset of the sample, written beside `out`. */
  subsets?: readonly number[];
  /** The four limits hold for the vulnerable and the fixed function alike. */
  minLines?: number;
  maxLines?: number;
  minCharacters?: number;
  maxCharacters?: number;
  seed?: number;
}

export interface Sampled {
  files: { file: string; rows: number }[];
  /** Rows of the sample, by weakness. */
  strata: Record<string, number>;
  /** Rows that could not be drawn, by reason. */
  excluded: Record<string, number>;
}

interface SampleRow {
  id: string;
  cwe: string;
  rank: string;
  code: string;
  ties: string[];
}

const USELESS = ['blank', 'garbled', 'unchanged', 'comment-only'];

/**
 * A seeded draw, stratified by each row's first CWE. The order of the rows does not matter, and a larger `perCwe` keeps
 * the rows of a smaller one.
 *
 * @example
 * await sampleCorpus('bigvul.csv', { out: 'test.jsonl', topCwes: 7, perCwe: 29, pool: 3, subsets: [10] });
 */
export async function sampleCorpus(corpus: string, options: SampleOptions): Promise<Sampled> {
  const { out, perCwe, pool = 0, subsets = [] } = options;
  if (![perCwe, ...subsets].every((size) => Number.isInteger(size) && size > 0 && size <= perCwe))
    throw new InputError('--per-cwe must be a whole number from 1 up, and no subset may be larger');
  const beside = (name: string | number): string =>
    `${out.slice(0, out.length - extname(out).length)}-${name}${extname(out)}`;
  const files = [out, ...subsets.map(beside), ...(pool > 0 ? [beside('pool')] : [])];
  const rows = rereadable(corpus, options);
  return withCorpusFiles(files, [corpus], async (writers) => {
    const { sampleRows, excluded } = await readDrawable(rows(), options);
    const strata = stratify(withoutDuplicates(sampleRows, excluded), options);
    if (strata.length === 0) throw new InputError(`no row can be drawn: ${JSON.stringify(excluded)}`, { file: corpus });
    const draws = [perCwe, ...subsets].map((size) => strata.flatMap(([, ranked]) => ranked.slice(0, size)));
    const taken = new Set(draws[0]?.flatMap(({ ties }) => ties));
    const examples = strata.flatMap(([cwe, ranked]) => drawExamples(cwe, ranked, taken, options));
    const chosen = [...draws, examples].map((drawn) => new Set(drawn.map(({ id }) => id)));
    for await (const pair of rows())
      for (const [index, write] of writers.entries()) if (chosen[index]?.has(pair.id)) write(pair);
    return {
      files: files.map((file, index) => ({ file, rows: chosen[index]?.size ?? 0 })),
      strata: Object.fromEntries(strata.map(([cwe, ranked]) => [cwe, Math.min(perCwe, ranked.length)])),
      excluded,
    };
  });
}

async function readDrawable(
  pairs: AsyncIterable<FunctionPair>,
  options: SampleOptions,
): Promise<{ sampleRows: SampleRow[]; excluded: Sampled['excluded'] }> {
  const { seed = DEFAULT_SEED } = options;
  const sampleRows: SampleRow[] = [];
  const excluded: Sampled['excluded'] = {};
  for await (const pair of pairs) {
    const reason = findExclusion(pair, options);
    if (reason) {
      tally(excluded, reason);
      continue;
    }
    sampleRows.push({
      id: pair.id,
      cwe: pair.cwe[0] as string,
      rank: rankOf(seed, pair.id),
      code: codeKey(pair.before, pair.language),
      ties: tiesOf(pair),
    });
  }
  return { sampleRows, excluded };
}

/** A weakness's few-shot examples: its last rows that share none of the sample's ties. Warns if it has too few rows. */
function drawExamples(
  cwe: string,
  ranked: readonly SampleRow[],
  sampleTies: ReadonlySet<string>,
  options: SampleOptions,
): SampleRow[] {
  const { perCwe, pool = 0 } = options;
  const free = ranked.slice(perCwe).filter(({ ties }) => !ties.some((tie) => sampleTies.has(tie)));
  if (ranked.length < perCwe || free.length < pool) {
    const forPool = pool > 0 ? `, ${free.length} of them free for the pool` : '';
    options.onWarning?.(`${cwe} has ${counted(ranked.length, 'row')}${forPool}: fewer than asked for`);
  }
  return free.reverse().slice(0, pool);
}

function findExclusion(pair: FunctionPair, limits: SampleOptions): string | undefined {
  const { minLines = 0, maxLines = Infinity, minCharacters = 0, maxCharacters = Infinity } = limits;
  if (pair.cwe.length === 0) return 'no-cwe';
  for (const code of [pair.before, pair.after].map((text) => text.trim())) {
    const lines = code.split('\n').length;
    if (lines > maxLines || code.length > maxCharacters) return 'too-long';
    if (lines < minLines || code.length < minCharacters) return 'too-short';
  }
  return findDamage(pair).find((damage) => USELESS.includes(damage));
}

function withoutDuplicates(sampleRows: SampleRow[], excluded: Sampled['excluded']): SampleRow[] {
  const byCode = new Map<string, SampleRow>();
  for (const row of sampleRows.toSorted((a, b) => byText(a.rank, b.rank))) {
    if (byCode.has(row.code)) tally(excluded, 'duplicate');
    else byCode.set(row.code, row);
  }
  return [...byCode.values()];
}

/** Largest first. */
function stratify(sampleRows: readonly SampleRow[], { cwes = [], topCwes }: SampleOptions): [string, SampleRow[]][] {
  const all = groupBy(sampleRows, ({ cwe }) => cwe);
  const wanted = cwes.map(cweNamed);
  const absent = wanted.findIndex((cwe) => !all.has(cwe));
  if (absent >= 0) throw new InputError(`no row that can be drawn has ${cwes[absent]} as its first weakness`);
  return [...all]
    .filter(([cwe]) => wanted.length === 0 || wanted.includes(cwe))
    .sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || byText(a, b))
    .slice(0, topCwes);
}
