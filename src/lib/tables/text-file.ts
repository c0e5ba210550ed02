import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { errorCode, InputError, messageOf } from '../errors.js';
import { refuseBinary } from './binary.js';
import { decoderFor } from './encoding.js';
import { MAX_ROW_SIZE, tooLarge } from './row.js';

/** A file opened for one pass. Its text is `head`, then the chunks of `rest`. */
export interface TextSource {
  file: string;
  /** Enough of the start to tell the format. */
  head: string;
  rest: AsyncGenerator<string>;
  close(): void;
}

const HEAD_BYTES = 64 * 1024;

const READ_PROBLEMS: Readonly<Record<string, string>> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'no such file or folder',
  EISDIR: 'this is a folder, not a file',
  EACCES: 'permission to read it is denied',
};

export function unreadable(file: string, cause: unknown): InputError {
  const problem = READ_PROBLEMS[errorCode(cause) ?? ''] ?? `cannot be read: ${messageOf(cause)}`;
  return new InputError(problem, { file }, { cause });
}

export async function openText(file: string): Promise<TextSource> {
  // Opening /dev/stdin by name fails when a parent process has made it a socket, as Node's `spawn` does.
  const stream: Readable = file === '/dev/stdin' ? process.stdin : createReadStream(file);
  const chunks = byteChunks(stream, file);
  const start = await readStart(chunks);
  const decode = decoderFor(start);
  const head = decode(start, start.length < HEAD_BYTES);
  try {
    refuseBinary(file, start, head);
  } catch (error) {
    stream.destroy();
    throw error;
  }

  async function* rest(): AsyncGenerator<string> {
    for await (const chunk of chunks) yield decode(chunk, false);
    yield decode(Buffer.alloc(0), true);
  }
  return { file, head, rest: rest(), close: () => stream.destroy() };
}

/** A whole text file, decoded as by `decodeText`. Throws `InputError` if it is missing, binary or over the row limit. */
export async function readText(file: string): Promise<string> {
  const source = await openText(file);
  let text = source.head;
  for await (const chunk of source.rest) {
    text += chunk;
    if (text.length > MAX_ROW_SIZE) throw tooLarge('file', { file });
  }
  return text;
}

async function* byteChunks(stream: Readable, file: string): AsyncGenerator<Buffer> {
  try {
    yield* stream;
  } catch (error) {
    throw unreadable(file, error);
  }
}

/** A pipe may deliver one byte at a time. */
async function readStart(chunks: AsyncGenerator<Buffer>): Promise<Buffer> {
  const parts: Buffer[] = [];
  for (let size = 0; size < HEAD_BYTES; ) {
    const next = await chunks.next();
    if (next.done) break;
    parts.push(next.value);
    size += next.value.length;
  }
  return Buffer.concat(parts);
}
