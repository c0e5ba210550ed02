// Git's binary patches: zlib data in base 85, holding either the new file or a delta in the pack format.
import { inflateSync } from 'node:zlib';
import { errorCode } from '../errors.js';
import { MAX_BINARY_BYTES, requireAtMost, type Spend } from './limits.js';
import type { BinaryData } from './model.js';
import { PatchRefused } from './result.js';

const DIGITS = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
/** A line's first character gives its length in bytes: `A` is 1 and `z` is 52. */
const LENGTHS = DIGITS.slice(10, 62);

export function applyBinary(content: Buffer, { method, lines }: BinaryData, spend: Spend): Buffer {
  const data = inflate(Buffer.concat(lines.map(decodeLine)));
  spend(data.length / 4);
  return method === 'literal' ? data : applyDelta(content, data, spend);
}

export function damaged(): PatchRefused {
  return new PatchRefused('not-a-patch', 'its binary data is damaged');
}

function decodeLine(line: string): Buffer {
  const length = LENGTHS.indexOf(line.charAt(0)) + 1;
  const words = Math.ceil(length / 4);
  if (line.length !== 1 + words * 5) throw damaged();
  const bytes = Buffer.alloc(words * 4);
  for (let word = 0; word < words; word++) {
    let value = 0;
    for (const character of line.slice(1 + word * 5, 6 + word * 5)) value = value * 85 + DIGITS.indexOf(character);
    // A wrong digit is left for zlib's checksum to find.
    bytes.writeUInt32BE(value >>> 0, word * 4);
  }
  return bytes.subarray(0, length);
}

function inflate(data: Buffer): Buffer {
  try {
    return inflateSync(data, { maxOutputLength: MAX_BINARY_BYTES });
  } catch (error) {
    if (errorCode(error) === 'ERR_BUFFER_TOO_LARGE') requireFits(Number.POSITIVE_INFINITY);
    throw damaged();
  }
}

function requireFits(size: number): void {
  requireAtMost(size, MAX_BINARY_BYTES, 'bytes in one binary file');
}

function applyDelta(base: Buffer, delta: Buffer, spend: Spend): Buffer {
  const reader = new DeltaReader(delta);
  if (reader.readSize() !== base.length) {
    throw new PatchRefused('does-not-apply', 'its binary delta is for a file of another size');
  }
  const size = reader.readSize();
  requireFits(size);
  spend(size / 4);

  const result = Buffer.alloc(size);
  let written = 0;
  while (!reader.isAtEnd) {
    spend(4);
    const { source, from, length } = reader.readInstruction(base);
    if (length === 0 || from + length > source.length || written + length > size) throw damaged();
    written += source.copy(result, written, from, from + length);
  }
  if (written !== size) throw damaged();
  return result;
}

/** Reads a delta: the old size, the new size, and then instructions. */
class DeltaReader {
  #at = 0;

  constructor(private readonly delta: Buffer) {}

  get isAtEnd(): boolean {
    return this.#at >= this.delta.length;
  }

  readSize(): number {
    let size = 0;
    for (let shift = 0; shift < 49; shift += 7) {
      const byte = this.#readByte();
      size += (byte & 0x7f) * 2 ** shift;
      if (byte < 0x80) return size;
    }
    throw damaged();
  }

  /** Where the result's next bytes are: in the old file, or in the delta itself. */
  readInstruction(base: Buffer): { source: Buffer; from: number; length: number } {
    const command = this.#readByte();
    if (command >= 0x80) {
      const from = this.#readSparseNumber(command & 0x0f);
      const length = this.#readSparseNumber((command >> 4) & 0x07) || 0x10000;
      return { source: base, from, length };
    }
    const from = this.#at;
    this.#at += command;
    return { source: this.delta, from, length: command };
  }

  /** Each set bit says that one more byte of the number is present. */
  #readSparseNumber(bits: number): number {
    let value = 0;
    for (let index = 0; index < 4; index++) {
      if (bits & (1 << index)) value += this.#readByte() * 256 ** index;
    }
    return value;
  }

  #readByte(): number {
    const byte = this.delta[this.#at];
    if (byte === undefined) throw damaged();
    this.#at++;
    return byte;
  }
}
