import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { create } from 'tar';
import { beforeAll, expect, test } from 'vitest';
import { FIX, TEXT_PROJECT, textCase, under } from '../support/cases.js';
import { serve } from '../support/server.js';
import { workspace } from '../support/workspace.js';

const user = workspace();
const requests = [];
let source;
const check = async (id, store) =>
  (await user.cli(['check', `suite/${id}`, '--json', '--store', store], { env: { no_proxy: '127.0.0.1' } })).rows[0];

beforeAll(async () => {
  user.write(under('release-1.0', TEXT_PROJECT));
  await create({ gzip: true, cwd: user.root, file: user.path('release.tgz') }, ['release-1.0']);
  const archive = readFileSync(user.path('release.tgz'));
  const address = await serve(({ url }, response) => requests.push(url) && response.end(archive));
  source = { url: `${address}/release.tgz`, sha256: createHash('sha256').update(archive).digest('hex') };
});

test('an archive is fetched once for all stores', async () => {
  user.addCase(textCase({ source }));
  expect([(await check('TEXT-1', 'one')).status, (await check('TEXT-1', 'two')).status]).toEqual(['valid', 'valid']);
  expect(requests).toEqual(['/release.tgz']);
});

test('an archive with another hash is never used', async () => {
  user.addCase(textCase({ id: 'SWAPPED', source: { ...source, sha256: '0'.repeat(64) } }));
  expect(await check('SWAPPED', 'one')).toMatchObject({ status: 'unchecked', reason: 'hash-mismatch' });
});

test("a failed download is the machine's fault", async () => {
  const other = workspace();
  const address = await serve((_request, response) => response.writeHead(403).end());
  other.addCase(textCase({ language: 'c', source: { ...source, url: `${address}/release.tgz` } }));
  const run = await other.run([{ case: 'TEXT-1', patch: FIX }], [], { env: { no_proxy: '127.0.0.1' } });
  expect(run).toMatchObject({ status: 3, rows: [{ outcome: 'unscored', reason: 'fetch-failed' }] });
});
