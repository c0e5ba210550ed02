import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { InputError } from '../errors.js';
import { unlessGone } from '../files.js';

const SIGNATURES: readonly (readonly [start: string, problem: string])[] = [
  ['PK\x03\x04', 'this is a spreadsheet or a zip archive; save the sheet as CSV, or unpack the archive'],
  ['\xd0\xcf\x11\xe0', 'this is an Excel spreadsheet; save the sheet as CSV'],
  ['\x1f\x8b', 'this file is compressed with gzip; unpack it first'],
  ['PAR1\x15', 'this is a Parquet file; export it as JSON Lines or CSV'],
  ['SQLite format 3\0', 'this is an SQLite database; export the table as JSON Lines or CSV'],
  ['\xff\xfe\0\0', 'this is UTF-32 text; save it as UTF-8'],
  ['\0\0\xfe\xff', 'this is UTF-32 text; save it as UTF-8'],
];

/** Judges a file by its start, as bytes and as decoded. A stray control character in a patch does not make it binary. */
export function refuseBinary(file: string, bytes: Buffer, text: string): void {
  const signature = SIGNATURES.find(([start]) => bytes.toString('latin1', 0, start.length) === start);
  if (signature) throw new InputError(signature[1], { file });

  const sample = [...text.slice(0, 4096)];
  const controls = sample.filter((character) => character < ' ' && !/\s/.test(character) && character !== '\x1b');
  if (controls.length > Math.max(1, sample.length / 20))
    throw new InputError('this is a binary file, not text', { file });
}

/** These need a file that can be read in any order, so a pipe is never one of them. */
export function detectBinaryFormat(file: string): 'parquet' | 'xlsx' | 'sqlite' | undefined {
  const descriptor = unlessGone(() => (statSync(file).isFile() ? openSync(file, 'r') : undefined));
  if (descriptor === undefined) return undefined;
  const start = Buffer.alloc(16);
  readSync(descriptor, start);
  closeSync(descriptor);
  const head = start.toString('latin1');
  if (head.startsWith('PAR1\x15')) return 'parquet';
  if (head.startsWith('PK\x03\x04')) return 'xlsx';
  return head === 'SQLite format 3\0' ? 'sqlite' : undefined;
}
