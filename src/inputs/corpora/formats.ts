import { InputError } from '../../lib/errors.js';
import { isObject, parsedJson } from '../../lib/json.js';
import { asText, listColumns, nameIn } from '../../lib/tables/cells.js';
import type { Row } from '../../lib/tables/index.js';
import { applyTokenDiff, plainTokens } from '../predictions/token-diff.js';
import { COLUMNS, type Found } from './pair.js';

export const FORMAT_COLUMNS = ['func', 'target', 'source', 'vul', 'vul_func', 'fix_func'];

/** The pairs in a table of any known data set. `skip` gets the reason for each row that holds none. */
export async function* pairsIn(rows: AsyncIterable<Row>, skip: (why: string) => void): AsyncGenerator<Found> {
  let vulnerable: Row | undefined;
  for await (const row of rows) {
    const { fields, place } = row;
    const [before, after] = [COLUMNS.before, COLUMNS.after].map((names) => names.find((name) => name in fields));
    const text = (name: string, from: Row = row): string => asText(from.fields[name] ?? '', name, from.place);
    if (before && after) {
      if (/^0(\.0)?$/.test(String(fields.vul))) skip('not vulnerable');
      else yield { before: text(before), after: text(after), fields, place };
    } else if ('vul_func' in fields && 'fix_func' in fields) yield* fromPatchEval(row, skip);
    else if ('func' in fields && 'target' in fields) {
      // PrimeVul's paired files have each vulnerable function just before its fix.
      const isFix = Number(fields.target) === 0;
      const isPair = isFix && vulnerable && nameIn(vulnerable, ['commit_id']) === nameIn(row, ['commit_id']);
      if (vulnerable && isPair)
        yield {
          before: text('func', vulnerable),
          after: text('func'),
          fields: { lang: 'c', ...vulnerable.fields },
          place: vulnerable.place,
        };
      else if (vulnerable) skip('no fixed function follows');
      if (isFix && !isPair) skip('not vulnerable');
      vulnerable = isFix ? undefined : row;
    } else if ('source' in fields && 'target' in fields) {
      const tokens = text('source')
        .trim()
        .split(/\s+/)
        .filter((token, at) => !/^<S2SV_(Start|End)Bug>$/.test(token) && !(at === 0 && /^(CWE|NVD)-/.test(token)));
      const fixed = applyTokenDiff(tokens, text('target'));
      const flags = fixed?.isAmbiguous ? { damage: 'ambiguous-context' } : {};
      if (fixed)
        yield {
          before: plainTokens(tokens),
          after: plainTokens(fixed.tokens),
          ...flags,
          tokenDiff: text('target'),
          fields: { lang: 'c', ...fields },
          place,
        };
      else skip('its token diff does not apply');
    } else {
      const advice = 'name them with --columns before=NAME,after=NAME';
      throw new InputError(
        `this row has no vulnerable and fixed function (columns found: ${listColumns(Object.keys(fields))}); ${advice}`,
        place,
      );
    }
  }
  if (vulnerable) skip('no fixed function follows');
}

/** A CVE may span several functions. They pair up by the number that ends their ids. */
function* fromPatchEval({ fields, place }: Row, skip: (why: string) => void): Generator<Found> {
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
