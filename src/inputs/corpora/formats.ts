import { InputError } from '../../lib/errors.js';
import { isObject, parsedJson } from '../../lib/json.js';
import { asText, listColumns, nameIn } from '../../lib/tables/cells.js';
import type { Row } from '../../lib/tables/index.js';
import { applyTokenDiff, plainTokens } from '../predictions/token-diff.js';
import { COLUMNS, type Found } from './pair.js';

export const FORMAT_COLUMNS = ['func', 'target', 'source', 'vul', 'vul_func', 'fix_func'];

/** Takes the reason why a row holds no pair. */
type Skip = (why: string) => void;

/** The pairs in a table of any known data set. */
export async function* pairsIn(rows: AsyncIterable<Row>, skip: Skip): AsyncGenerator<Found> {
  let vulnerable: Row | undefined;
  for await (const row of rows) {
    const { fields } = row;
    const before = COLUMNS.before.find((name) => name in fields);
    const after = COLUMNS.after.find((name) => name in fields);
    const has = (...names: string[]): boolean => names.every((name) => name in fields);
    if (before && after) yield* fromTwoColumns(row, before, after, skip);
    else if (has('vul_func', 'fix_func')) yield* fromPatchEval(row, skip);
    else if (has('func', 'target')) vulnerable = yield* fromPrimeVul(row, vulnerable, skip);
    else if (has('source', 'target')) yield* fromTokenDiff(row, skip);
    else throw noFunctionsIn(row);
  }
  if (vulnerable) skip('no fixed function follows');
}

function noFunctionsIn({ fields, place }: Row): InputError {
  const columns = listColumns(Object.keys(fields));
  const advice = 'name them with --columns before=NAME,after=NAME';
  return new InputError(`this row has no vulnerable and fixed function (columns found: ${columns}); ${advice}`, place);
}

function textIn({ fields, place }: Row, column: string): string {
  return asText(fields[column] ?? '', column, place);
}

function* fromTwoColumns(row: Row, before: string, after: string, skip: Skip): Generator<Found> {
  const { fields, place } = row;
  if (/^0(\.0)?$/.test(String(fields.vul))) skip('not vulnerable');
  else yield { before: textIn(row, before), after: textIn(row, after), fields, place };
}

/** PrimeVul's paired files have each vulnerable function just before its fix. Returns the row that now awaits one. */
function* fromPrimeVul(row: Row, vulnerable: Row | undefined, skip: Skip): Generator<Found, Row | undefined> {
  const isFix = Number(row.fields.target) === 0;
  if (isFix && vulnerable && nameIn(vulnerable, ['commit_id']) === nameIn(row, ['commit_id'])) {
    yield {
      before: textIn(vulnerable, 'func'),
      after: textIn(row, 'func'),
      fields: { lang: 'c', ...vulnerable.fields },
      place: vulnerable.place,
    };
    return undefined;
  }
  if (vulnerable) skip('no fixed function follows');
  if (!isFix) return row;
  skip('not vulnerable');
  return undefined;
}

/** The source has its weakness in front and marks around the flaw. The target is a diff of tokens. */
function* fromTokenDiff(row: Row, skip: Skip): Generator<Found> {
  const words = textIn(row, 'source').trim().split(/\s+/);
  if (/^(CWE|NVD)-/.test(words[0] ?? '')) words.shift();
  const tokens = words.filter((word) => !/^<S2SV_(Start|End)Bug>$/.test(word));
  const tokenDiff = textIn(row, 'target');
  const fixed = applyTokenDiff(tokens, tokenDiff);
  if (!fixed) return skip('its token diff does not apply');
  yield {
    before: plainTokens(tokens),
    after: plainTokens(fixed.tokens),
    ...(fixed.isAmbiguous && { damage: 'ambiguous-context' }),
    tokenDiff,
    fields: { lang: 'c', ...row.fields },
    place: row.place,
  };
}

/** A CVE may span several functions. They pair up by the number that ends their ids. */
function* fromPatchEval({ fields, place }: Row, skip: Skip): Generator<Found> {
  const [before = [], after = []] = ['vul_func', 'fix_func'].map((name) => {
    const list = typeof fields[name] === 'string' ? parsedJson(fields[name]) : fields[name];
    if (Array.isArray(list) && list.every(isObject)) return list;
    throw new InputError(`"${name}" must be a list of functions`, place);
  });
  const stem = (entry: Record<string, unknown>): string => String(entry.id).replace(/^(vul|fix)/, '');
  for (const [index, one] of before.entries()) {
    const fixed =
      after.find((other) => stem(other) === stem(one)) ?? (before.length === after.length ? after[index] : undefined);
    const id = before.length === 1 ? String(fields.cve_id) : `${fields.cve_id}-${index}`;
    if (!fixed) skip('no fixed function follows');
    else
      yield {
        id,
        before: String(one.snippet),
        after: String(fixed.snippet),
        fields: { ...fields, commit: fixed.commit, file: one.file_path },
        place,
      };
  }
}
