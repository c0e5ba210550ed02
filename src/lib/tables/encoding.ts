import { isUtf8 } from 'node:buffer';

/** Decodes the next bytes of one file. `last` flushes a character that the previous call left open. */
export type Decoder = (bytes: Buffer, last: boolean) => string;

/** Text from UTF-8, UTF-16 (with or without a byte-order mark) or Windows-1252. Line endings are kept. */
export function decodeText(bytes: Buffer): string {
  return decoderFor(bytes)(bytes, true);
}

/** Chooses the encoding from a file's first bytes. */
export function decoderFor(head: Buffer): Decoder {
  const utf16 = detectUtf16(head);
  if (!utf16) return utf8Decoder();
  const decoder = new TextDecoder(utf16);
  return (bytes, last) => decoder.decode(bytes, { stream: !last });
}

function detectUtf16(head: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  if (head[0] === 0xff && head[1] === 0xfe) return 'utf-16le';
  if (head[0] === 0xfe && head[1] === 0xff) return 'utf-16be';
  // With no mark, ASCII characters give it away: each has a zero byte, always on the same side.
  const pairs = Math.min(head.length >> 1, 512);
  let little = 0;
  let big = 0;
  for (let pair = 0; pair < pairs; pair++) {
    if (head[2 * pair + 1] === 0) little++;
    if (head[2 * pair] === 0) big++;
  }
  if (little > pairs / 4 && little > 8 * big) return 'utf-16le';
  if (big > pairs / 4 && big > 8 * little) return 'utf-16be';
  return undefined;
}

function utf8Decoder(): Decoder {
  let held: Buffer = Buffer.alloc(0);
  let atStart = true;
  return (next, last) => {
    const bytes = held.length > 0 ? Buffer.concat([held, next]) : next;
    const whole = bytes.subarray(0, last ? bytes.length : lastCharacterStart(bytes));
    held = bytes.subarray(whole.length);
    const text = isUtf8(whole) ? whole.toString('utf8') : decodeMixed(whole);
    if (!atStart || text === '') return text;
    atStart = false;
    return text.replace(/^\uFEFF+/, '');
  };
}

/** Where a multi-byte character that may go on in the next chunk starts, else the end. */
function lastCharacterStart(bytes: Buffer): number {
  const tail = bytes.subarray(-3);
  const lead = tail.findLastIndex((byte) => byte >= 0xc0);
  return lead < 0 ? bytes.length : bytes.length - tail.length + lead;
}

const SEQUENCE_OR_STRAY_BYTE =
  /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

/** Bytes that are not UTF-8 are read as Windows-1252, which is what Excel's plain "CSV" holds. */
function decodeMixed(bytes: Buffer): string {
  const legacy = new TextDecoder('windows-1252');
  return bytes.toString('latin1').replace(SEQUENCE_OR_STRAY_BYTE, (match) => {
    const sequence = Buffer.from(match, 'latin1');
    // Without `stream`, some Node releases decode Windows-1252 as Latin-1 and lose the curly quotes.
    return isUtf8(sequence) ? sequence.toString('utf8') : legacy.decode(sequence, { stream: true });
  });
}
