import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder with these files, removed when the test ends. */
export function folderOf(files) {
  const root = mkdtempSync(join(tmpdir(), 'patchassay-tables-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

export function fileOf(content, name = 'table.txt') {
  return join(folderOf({ [name]: content }), name);
}

export function jsonLines(...rows) {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join('');
}

export function quoted(cell) {
  return `"${cell.replaceAll('"', '""')}"`;
}

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}
