import type Sqlite from 'libsql';

type Cell = string | number | ArrayBuffer | null;

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/**
 * The same query, with its texts as bytes and its blobs in hexadecimal. The driver aborts the whole process on a text
 * that is not UTF-8, which a damaged store may hold.
 */
export function encodeQuery(connection: Sqlite.Database, sql: string): string {
  const columns = connection.prepare(sql).columns();
  const cells = columns.map(({ name }) => {
    const cell = `"${name.replaceAll('"', '""')}"`;
    return `CASE typeof(${cell}) WHEN 'text' THEN CAST(${cell} AS BLOB) WHEN 'blob' THEN hex(${cell}) ELSE ${cell} END AS ${cell}`;
  });
  // An offset keeps SQLite from computing a cell anew for each mention.
  return `SELECT ${cells.join(', ')} FROM (SELECT * FROM (${sql}) LIMIT -1 OFFSET 0)`;
}

/** Gives a row of an encoded query its texts and blobs back. Throws on a text that is not UTF-8. */
export function decodeRow(row: unknown): unknown {
  const cells = row as Record<string, Cell | Buffer>;
  for (const name in cells) {
    const cell = cells[name];
    if (typeof cell === 'string') cells[name] = Buffer.from(cell, 'hex');
    else if (cell && typeof cell === 'object') cells[name] = utf8.decode(cell);
  }
  return cells;
}
