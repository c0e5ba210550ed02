import { findDamage, withholdsScores } from '../../inputs/corpora/damage.js';
import type { Fact } from '../../store/facts.js';
import { hashOfPair } from '../../store/static-signals.js';
import { type ExternalNames, findExternalNames } from './external-names.js';
import { type HygieneOptions, pairsOfSuite } from './rows.js';
import { storeFacts } from './store-facts.js';
import { tally } from './tally.js';

export interface RowContext extends ExternalNames {
  id: string;
  /** The fix uses a name of the project or of its dependencies that the vulnerable function never mentions. */
  needsContext: boolean;
}

export interface ContextOptions extends HygieneOptions {
  /** Called for each row, in the order of the file. */
  onResult?: (row: RowContext) => void;
}

export interface ContextTotals {
  /** Without the blank and the garbled ones. */
  rows: number;
  needContext: number;
  /** The same, if names of the language's own library count too. */
  needContextOrStandard: number;
  /** How many rows use a new name of each kind. */
  kinds: Partial<Record<keyof ExternalNames, number>>;
}

/**
 * Finds the rows whose fix cannot be written from the function alone, and notes them in the store for the report.
 *
 * @example
 * const { needContext, rows } = await corpusContext('pairs.jsonl');
 */
export async function corpusContext(suite: string, options: ContextOptions = {}): Promise<ContextTotals> {
  const totals = { rows: 0, needContext: 0, needContextOrStandard: 0, kinds: {} };
  const facts: Fact[] = [];
  for await (const pair of pairsOfSuite(suite, options)) {
    if (withholdsScores(findDamage(pair))) continue;
    const names = await findExternalNames(pair);
    const kinds = Object.entries(names).flatMap(([kind, list]) => (list.length > 0 ? kind : []));
    const needsContext = kinds.some((kind) => kind !== 'standard');
    totals.rows++;
    if (needsContext) totals.needContext++;
    if (kinds.length > 0) totals.needContextOrStandard++;
    for (const kind of kinds) tally(totals.kinds, kind);
    facts.push({ case: pair.id, pair: hashOfPair(pair), holds: needsContext });
    options.onResult?.({ id: pair.id, needsContext, ...names });
  }
  storeFacts(options, 'context', '', facts);
  return totals;
}
