// A patch is read as Windows-1252 where it is not UTF-8. These let it meet a file that is in such an encoding too.
import { once } from '../memo.js';
import { decodeText } from '../tables/index.js';
import { toText, withoutEnding, withoutMark } from './bytes.js';

const byteOf = once(() => {
  const bytes = Array.from({ length: 128 }, (_unused, index) => 128 + index);
  return new Map(bytes.map((byte) => [decodeText(Buffer.of(byte)), String.fromCharCode(byte)]));
});

/** The key that this line of a file has in a patch that holds its very bytes. */
export function legacyKey(line: string): string {
  return decodeText(Buffer.from(withoutMark(withoutEnding(line)), 'latin1'));
}

/** A patch's line in Windows-1252, or as it is if that lacks one of its characters. */
export function toLegacy(bytes: string): string {
  const encoded = [...toText(bytes)].map((character) => (character < '\x80' ? character : byteOf().get(character)));
  return encoded.includes(undefined) ? bytes : encoded.join('');
}
