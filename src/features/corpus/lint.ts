import { findDamage } from '../../inputs/corpora/damage.js';
import type { FunctionPair } from '../../inputs/corpora/pair.js';
import { withCorpusFiles } from '../../inputs/corpora/write.js';
import { InputError } from '../../lib/errors.js';
import { type HygieneOptions, rereadable } from './rows.js';
import { tally } from './tally.js';
import { codeKey } from './ties.js';

export interface RowProblems {
  id: string;
  line?: number;
  /** Short stable words. */
  problems: string[];
  /** The row that it repeats or contradicts. */
  other?: string;
}

export interface LintOptions extends HygieneOptions {
  /** Gets the rows that have no problem. */
  out?: string;
  /** Problems that do not count. */
  ignore?: readonly string[];
  /** Called for each row that has a problem, in the order of the file. */
  onResult?: (row: RowProblems) => void;
}

export interface Linted {
  rows: number;
  clean: number;
  /** How many rows have each problem. */
  problems: Record<string, number>;
}

interface Keys {
  id: string;
  before: string;
  after: string;
  cwe: string[];
}

const PROBLEMS = [
  'blank',
  'garbled',
  'unchanged',
  'comment-only',
  'cut-off',
  'lost-return-type',
  'ambiguous-context',
  'test-code',
  'conflicting-labels',
  'duplicate',
];
const TEST_PATH =
  /(^|\/)(tests?|testing|testsuite|__tests__|spec|selftests)\/|(^|\/)test[_-][^/]*$|[_.-](unit|browser|api)?(tests?|spec)\.\w+$|[a-z]Tests?\.java$/;
const TEST_HEAD =
  /^\s*(@Test\b|#\[(\w+::)?test\]|(\w+_)?TEST(_[FP]|_CASE)?\s*\(|func (Test|Benchmark|Fuzz)\w*\(\w+ \*testing\.|(async )?def test_|(it|describe|test)\(['"`])/;

/**
 * Finds the rows that teach or measure nothing, or the wrong thing.
 *
 * @example
 * const { problems } = await lintCorpus('bigvul.csv', { out: 'clean.jsonl' });
 */
export async function lintCorpus(corpus: string, options: LintOptions = {}): Promise<Linted> {
  const unknown = options.ignore?.find((problem) => !PROBLEMS.includes(problem));
  if (unknown) throw new InputError(`--ignore: ${unknown} is none of ${PROBLEMS.join(', ')}`);
  const rows = rereadable(corpus, options);
  return withCorpusFiles(options.out === undefined ? [] : [options.out], [corpus], async ([write]) => {
    const keys: Keys[] = [];
    for await (const { id, before, after, language, cwe } of rows())
      keys.push({ id, cwe, before: codeKey(before, language), after: codeKey(after, language) });
    const clashesOf = clashesAmong(keys);
    const totals: Linted = { rows: 0, clean: 0, problems: {} };
    for await (const pair of rows()) {
      const clashes = clashesOf(keys[totals.rows++] as Keys);
      const found = [...findDamage(pair), ...(isTestCode(pair) ? ['test-code'] : []), ...clashes.keys()];
      const problems = found.filter((problem) => !options.ignore?.includes(problem));
      const other = problems.map((problem) => clashes.get(problem)).find(Boolean);
      for (const problem of problems) tally(totals.problems, problem);
      if (problems.length > 0) options.onResult?.({ id: pair.id, line: pair.place.line, problems, other });
      else {
        totals.clean++;
        write?.(pair);
      }
    }
    return totals;
  });
}

function isTestCode({ file = '', before }: FunctionPair): boolean {
  return TEST_PATH.test(file) || TEST_HEAD.test(before);
}

/** A conflict marks both rows, since either may be the wrong one. Of duplicates, the first is fine. */
function clashesAmong(keys: readonly Keys[]): (row: Keys) => Map<string, string> {
  const changed = keys.filter(({ before, after }) => before !== after);
  const firstBy = (rows: readonly Keys[], keyOf: (row: Keys) => string): Map<string, Keys> =>
    new Map(rows.toReversed().map((row) => [keyOf(row), row]));
  const vulnerable = firstBy(changed, ({ before }) => before);
  const fixed = firstBy(changed, ({ after }) => after);
  const originals = firstBy(keys, ({ before, after }) => before + after);
  const dissents = (row: Keys): boolean => {
    const { after, cwe } = vulnerable.get(row.before) as Keys;
    return after !== row.after || (cwe.length * row.cwe.length > 0 && !cwe.some((one) => row.cwe.includes(one)));
  };
  const dissenters = firstBy(changed.filter(dissents), ({ before }) => before);
  const rivalOf = (row: Keys): Keys | undefined =>
    fixed.get(row.before) ?? vulnerable.get(row.after) ?? (dissents(row) ? vulnerable : dissenters).get(row.before);
  return (row) => {
    const rival = row.before === row.after ? undefined : rivalOf(row);
    const original = originals.get(row.before + row.after) as Keys;
    return new Map([
      ...(rival ? [['conflicting-labels', rival.id] as const] : []),
      ...(original === row ? [] : [['duplicate', original.id] as const]),
    ]);
  };
}
