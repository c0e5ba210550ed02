import { oneLine } from '../../../lib/text.js';

/** Rows as aligned columns. The first `leftColumns` are aligned left, and the others right. */
export function textTable(rows: readonly (readonly string[])[], leftColumns = Number.POSITIVE_INFINITY): string {
  const cells = rows.map((row) => row.map((cell) => oneLine(cell)));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  }
  const pad = (cell: string, column: number): string =>
    column < leftColumns ? cell.padEnd(widths[column] ?? 0) : cell.padStart(widths[column] ?? 0);
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
