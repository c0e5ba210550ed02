import { expect, test } from 'vitest';
import { decodeText, readText } from '../../src/lib/tables/index.js';
import { fileOf } from './files.js';

const TEXT = 'id: café 漢字 🙂\r\nnext: line\n';
const ENCODINGS = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with a mark': (text) => Buffer.from(`\uFEFF${text}`),
  'UTF-16LE': (text) => Buffer.from(text, 'utf16le'),
  'UTF-16LE with a mark': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(text, 'utf16le').swap16(),
  'UTF-16BE with a mark': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
};

test.each(Object.entries(ENCODINGS))('%s is decoded, also across chunks', async (_, encode) => {
  expect(decodeText(encode(TEXT))).toBe(TEXT);
  const long = `${TEXT}${'🙂é漢a'.repeat(100_000)}`;
  expect((await readText(fileOf(encode(long)))) === long).toBe(true);
});

test('bytes that are not UTF-8 are Windows-1252, and the UTF-8 around them is kept', () => {
  expect(decodeText(Buffer.concat([Buffer.from('漢 '), Buffer.from('\x93caf\xe9\x94 \xe9', 'latin1')]))).toBe(
    '漢 “café” é',
  );
});

test('empty files, inner marks and a stray NUL are text', async () => {
  for (const text of ['', 'a\uFEFFb', 'one\0two\n']) expect(await readText(fileOf(text))).toBe(text);
});
