// What scripts/fuzz.js has found, made small.
import { join } from 'node:path';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { ROOT, workspace } from '../support/workspace.js';

test('a Parquet file with a damaged column that its schema lacks is refused, and does not end the process', async () => {
  const user = workspace();
  const row = { extra: 'x', id: 'a', language: 'c', before: 'int f() {}', after: 'int f() { g(); }' };
  const file = Buffer.from(
    parquetWriteBuffer({ columnData: Object.entries(row).map(([name, value]) => ({ name, data: [value] })) }),
  );
  file.write('other', file.indexOf('extra'));
  file.fill(0, 5, 12);
  user.write({ 'pairs.parquet': file });
  expect(await user.cli(['corpus', 'lint', 'pairs.parquet'])).toMatchObject({
    status: 2,
    stderr: 'error: pairs.parquet: cannot be read as Parquet: its columns are not those of its schema\n',
  });
});

test('a damaged workbook is refused, and does not end the process without a word', async () => {
  expect(await workspace().cli(['corpus', 'lint', join(ROOT, 'test/faults/fuzzed/damaged.xlsx')])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('no xlsx spreadsheet'),
  });
});

test('YAML that is nested without end is refused', async () => {
  const user = workspace();
  user.write({ 'case.yaml': `a:\n  ${'- '.repeat(20_000)}b\nc: d\n` });
  expect(await user.cli(['cases', 'case.yaml'])).toMatchObject({
    status: 2,
    stderr: 'error: case.yaml: is nested too deeply\n',
  });
});
