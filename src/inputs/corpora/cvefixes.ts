import Sqlite from 'libsql';
import { InputError, messageOf } from '../../lib/errors.js';
import type { Found } from './pair.js';

// Overloads share a name, so a pair needs the same signature, or a name that is alone on both sides.
const PAIRS = `
  SELECT old.method_change_id AS id, old.code AS before, new.code AS after, filename, programming_language, hash,
    (SELECT min(cve_id) FROM fixes WHERE fixes.hash = file_change.hash) AS cve,
    (SELECT min(repo_url) FROM fixes WHERE fixes.hash = file_change.hash) AS repo_url,
    (SELECT group_concat(cwe_id) FROM fixes JOIN cwe_classification USING (cve_id) WHERE fixes.hash = file_change.hash) AS cwe
  FROM (SELECT *, count(*) OVER (PARTITION BY file_change_id, name) AS namesakes FROM method_change WHERE before_change IN ('True', 1, '1')) AS old
  JOIN (SELECT *, count(*) OVER (PARTITION BY file_change_id, name) AS namesakes FROM method_change WHERE before_change IN ('False', 0, '0')) AS new
    ON new.file_change_id = old.file_change_id AND new.name = old.name
    AND (new.signature = old.signature OR old.namesakes + new.namesakes = 2)
  JOIN file_change ON file_change.file_change_id = old.file_change_id`;

/** The functions that CVEfixes' database has on both sides of a fix. A pair's number stands for its line. */
export function* pairsInCvefixes(file: string): Generator<Found> {
  const database = new Sqlite(file, { readonly: true });
  try {
    let line = 0;
    for (const row of readCvefixesRows(database, file)) {
      yield {
        before: String(row.before ?? ''),
        after: String(row.after ?? ''),
        fields: row,
        place: { file, line: ++line },
      };
    }
  } finally {
    database.close();
  }
}

function readCvefixesRows(database: Sqlite.Database, file: string): Iterable<Record<string, unknown>> {
  try {
    return database.prepare(PAIRS).iterate() as Iterable<Record<string, unknown>>;
  } catch (error) {
    throw new InputError(
      `is an SQLite database, but not that of CVEfixes: ${messageOf(error)}`,
      { file },
      { cause: error },
    );
  }
}
