import { damageOf } from '../cases/corpus/damage.js';
import type { CorpusOptions, Pair } from '../cases/corpus/pair.js';
import { withCorpusFiles } from '../cases/corpus/write.js';
import { remember } from '../support/memo.js';
import { codeKey, rereadable, tally } from './rows.js';

export interface RowProblems {
  id: string;
  line?: number;
  /** Short stable words. */
  problems: string[];
  /** The row that it repeats or contradicts. */
  other?: string;
}

export interface LintOptions extends CorpusOptions {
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
  const rows = rereadable(corpus, options);
  return withCorpusFiles(options.out === undefined ? [] : [options.out], [corpus], async ([write]) => {
    const keys: Keys[] = [];
    for await (const { id, before, after, language, cwe } of rows())
      keys.push({ id, cwe, before: codeKey(before, language), after: codeKey(after, language) });
    const clashOf = clashesAmong(keys);
    const totals: Linted = { rows: 0, clean: 0, problems: {} };
    for await (const pair of rows()) {
      const clash = clashOf(keys[totals.rows++] as Keys);
      const found = [...damageOf(pair), ...(isTestCode(pair) ? ['test-code'] : []), ...(clash ? [clash.problem] : [])];
      const problems = found.filter((problem) => !options.ignore?.includes(problem));
      for (const problem of problems) tally(totals.problems, problem);
      if (problems.length > 0)
        options.onResult?.({ id: pair.id, line: pair.place.line, problems, other: clash?.other });
      else {
        totals.clean++;
        write?.(pair);
      }
    }
    return totals;
  });
}

function isTestCode({ file = '', before }: Pair): boolean {
  return TEST_PATH.test(file) || TEST_HEAD.test(before);
}

/** A conflict marks both rows, since either may be the wrong one. Of duplicates, the first is fine. */
function clashesAmong(keys: readonly Keys[]): (row: Keys) => { problem: string; other: string } | undefined {
  const [vulnerable, fixed, dissenters] = [new Map<string, Keys>(), new Map<string, Keys>(), new Map<string, Keys>()];
  const disagree = (a: Keys, b: Keys): boolean =>
    a.after !== b.after || (a.cwe.length * b.cwe.length > 0 && !a.cwe.some((cwe) => b.cwe.includes(cwe)));
  for (const row of keys.filter(({ before, after }) => before !== after)) {
    remember(fixed, row.after, () => row);
    if (
      disagree(
        remember(vulnerable, row.before, () => row),
        row,
      )
    )
      remember(dissenters, row.before, () => row);
  }
  return (row) => {
    if (row.before === row.after) return undefined;
    const [first, dissenter] = [vulnerable.get(row.before) as Keys, dissenters.get(row.before)];
    const rival = fixed.get(row.before) ?? vulnerable.get(row.after) ?? (disagree(first, row) ? first : dissenter);
    if (rival) return { problem: 'conflicting-labels', other: rival.id };
    return first === row ? undefined : { problem: 'duplicate', other: first.id };
  };
}
