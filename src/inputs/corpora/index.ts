import { statSync } from 'node:fs';
import { languageNamed, languageOfPath, PACKS } from '../../languages/index.js';
import { LANGUAGES, type Language } from '../../languages/language.js';
import { cwesIn } from '../../lib/cwe.js';
import { InputError } from '../../lib/errors.js';
import { unlessGone } from '../../lib/files.js';
import { isObject } from '../../lib/json.js';
import { detectBinaryFormat } from '../../lib/tables/binary.js';
import { listColumns, nameIn } from '../../lib/tables/cells.js';
import { type Row, readRows } from '../../lib/tables/index.js';
import { normaliseName } from '../../lib/tables/row.js';
import { counted } from '../../lib/text.js';
import { FORMAT_COLUMNS, pairsIn } from './formats.js';
import { COLUMNS, type Column, type CorpusOptions, type Found, type FunctionPair } from './pair.js';

/** Marks a row whose functions also stand under other names, which must not be written out again. */
const MAPPED = Symbol('mapped');
const PROJECT_IN_URL = /([^/]+)\/(?:commit\/)?[0-9a-f]{7,}/;
const COMMIT_HASH = /[0-9a-f]{40}|(?<=\/commits?\/|[?;&](id|h)=)[0-9a-f]{7,}/;

/** A suite is either a table of function pairs or a folder of cases. */
export function isCorpus(suite: string): boolean {
  return suite !== 'bundled' && !/\.ya?ml$/i.test(suite) && unlessGone(() => statSync(suite).isDirectory()) === false;
}

/** Streams the function pairs of a table or of CVEfixes' database. Rows that hold none are counted in a warning. */
export async function* readCorpus(file: string, options: CorpusOptions = {}): AsyncGenerator<FunctionPair> {
  const assumed = options.assumeLanguage === undefined ? undefined : languageNamed(options.assumeLanguage);
  if (options.assumeLanguage !== undefined && !assumed)
    throw new InputError(`--assume-language must be one of ${LANGUAGES.join(', ')}`);
  const skipped = new Map<string, number>();
  const skip = (why: string): void => void skipped.set(why, (skipped.get(why) ?? 0) + 1);
  const found =
    detectBinaryFormat(file) === 'sqlite'
      ? (await import('./cvefixes.js')).pairsInCvefixes(file)
      : pairsIn(mappedRows(file, options.columns), skip);
  const lines = new Map<string, number | undefined>();
  let position = 0;
  for await (const one of found) {
    const pair = toPair(one, position++, assumed);
    if (!pair) skip('in a language that cannot be parsed here');
    else if (lines.has(pair.id))
      throw new InputError(`the id ${pair.id} is also that of line ${lines.get(pair.id)}`, pair.place);
    else {
      lines.set(pair.id, pair.place.line);
      yield pair;
    }
  }
  for (const [why, count] of skipped) options.onWarning?.(`${file}: left out ${counted(count, 'row')}: ${why}`);
  if (lines.size === 0) throw new InputError('holds no function pair', { file });
}

async function* mappedRows(file: string, mapping: CorpusOptions['columns'] = {}): AsyncGenerator<Row> {
  const renamed = Object.entries(mapping).map(([ours, theirs]) => [ours, normaliseName(theirs)] as const);
  const unknown = renamed.find(([ours]) => !Object.hasOwn(COLUMNS, ours));
  if (unknown) throw new InputError(`--columns: ${unknown[0]} is none of ${Object.keys(COLUMNS).join(', ')}`);
  const columns = [...Object.values(COLUMNS).flat(), ...FORMAT_COLUMNS, ...renamed.map(([, theirs]) => theirs)];
  for await (const row of readRows(file, { columns })) {
    const absent = renamed.find(([, theirs]) => !(theirs in row.fields));
    if (absent)
      throw new InputError(
        `there is no column "${absent[1]}" (columns found: ${listColumns(Object.keys(row.fields))})`,
        row.place,
      );
    yield {
      ...row,
      fields: {
        ...(row.key && { id: row.key }),
        ...row.fields,
        ...Object.fromEntries(renamed.map(([ours, theirs]) => [ours, row.fields[theirs]])),
        ...(renamed.length > 0 && { [MAPPED]: true }),
      },
    };
  }
}

/** A row without an id is named by its position among the pairs, from 0. */
function toPair(row: Found, position: number, assumed: Language | undefined): FunctionPair | undefined {
  const { fields, ...found } = row;
  const language = resolveLanguage(row, assumed);
  if (!language) return undefined;
  const commit = cellOf(row, 'commit');
  return {
    ...found,
    id: found.id ?? cellOf(row, 'id') ?? String(position),
    language,
    cwe: weaknessesIn(fields),
    cve: cellOf(row, 'cve'),
    project: cellOf(row, 'project') ?? commit?.match(PROJECT_IN_URL)?.[1],
    commit: commit?.match(COMMIT_HASH)?.[0] ?? commit,
    date: cellOf(row, 'date'),
    file: cellOf(row, 'file'),
    ...(typeof fields.transform === 'string' && { transform: fields.transform }),
    ...(isOurs(fields) && { columns: { ...fields, before: undefined, after: undefined } }),
  };
}

function cellOf({ fields, place }: Found, column: Column): string | undefined {
  const text = nameIn({ fields, place }, COLUMNS[column]);
  return /^(nan|none|null|n\/a)$/i.test(text ?? '') ? undefined : text;
}

/** Undefined for a language that has no pack. */
function resolveLanguage(row: Found, assumed: Language | undefined): Language | undefined {
  const written = cellOf(row, 'language');
  const file = cellOf(row, 'file');
  const ofFile = languageOfPath(file ?? '');
  // Big-Vul and PrimeVul call C++ files C, in a column of another name than ours.
  if (ofFile && PACKS[ofFile].baseLanguage && !('language' in row.fields)) return ofFile;
  if (written) return languageNamed(written);
  if (!file && !assumed)
    throw new InputError('this row does not say its language; add a column, or give --assume-language', row.place);
  return ofFile ?? assumed;
}

function weaknessesIn(fields: Found['fields']): FunctionPair['cwe'] {
  const cell = COLUMNS.cwe.map((name) => fields[name]).find(Boolean) ?? '';
  return cwesIn(String(isObject(cell) ? Object.keys(cell) : cell));
}

function isOurs(fields: Found['fields']): boolean {
  return ['id', 'language', 'before', 'after'].every((name) => name in fields) && !(MAPPED in fields);
}
