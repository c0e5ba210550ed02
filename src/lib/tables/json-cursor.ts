import { InputError, type Place } from '../errors.js';
import { MAX_ROW_SIZE, tooLarge } from './row.js';
import type { TextSource } from './text-file.js';

/** The text of one JSON value, not yet checked. */
export interface RawValue {
  text: string;
  place: Place;
  /** How many members it has as written, if it is an object. `JSON.parse` hides repeated names. */
  members: number;
}

interface Scan {
  depth: number;
  inString: boolean;
  escaped: boolean;
  members: number;
}

/**
 * Cuts a stream of JSON text into values and the punctuation between them. It only finds where a value ends and
 * leaves the rest to `JSON.parse`, which is several times faster than a parser that emits tokens.
 */
export class JsonCursor {
  readonly #source: TextSource;
  #chunk: string;
  #offset = 0;
  #line = 1;
  #afterReturn = false;
  #replay: string[] = [];
  #recording: string[] | undefined;

  constructor(source: TextSource) {
    this.#source = source;
    this.#chunk = source.head;
  }

  get place(): Place {
    return { file: this.#source.file, line: this.#line };
  }

  /** The next character that is not white space, or `undefined` at the end of the file. */
  async peek(): Promise<string | undefined> {
    do {
      for (; this.#offset < this.#chunk.length; this.#offset++) {
        const character = this.#chunk.charAt(this.#offset);
        this.#countLine(character);
        // `trim` also takes the byte-order marks that joining files leaves in the middle.
        if (character.trim() !== '') return character;
      }
    } while (await this.#nextChunk());
    return undefined;
  }

  /** Steps over this punctuation mark if it comes next. */
  async accept(mark: string): Promise<boolean> {
    if ((await this.peek()) !== mark) return false;
    this.#offset++;
    return true;
  }

  /** Steps to the end of the current line. */
  async skipLine(): Promise<void> {
    do {
      for (; this.#offset < this.#chunk.length; this.#offset++) {
        if ('\r\n'.includes(this.#chunk.charAt(this.#offset))) return;
      }
    } while (await this.#nextChunk());
  }

  async value(): Promise<RawValue> {
    await this.peek();
    const place = this.place;
    const scan: Scan = { depth: 0, inString: false, escaped: false, members: 0 };
    let text = '';
    do {
      const start = this.#offset;
      const ended = this.#advance(scan);
      text += this.#chunk.slice(start, this.#offset);
      if (text.length > MAX_ROW_SIZE) throw tooLarge('row', place);
      if (ended) return { text, place, members: scan.members };
    } while (await this.#nextChunk());
    if (text !== '' && scan.depth === 0 && !scan.inString) return { text, place, members: 0 };
    throw new InputError('the JSON that starts here never ends: the file is cut off, or a bracket is missing', place);
  }

  /** Runs `look`, then goes back to where it started. */
  async lookAhead<T>(look: () => Promise<T>): Promise<T> {
    const chunk = this.#chunk;
    const offset = this.#offset;
    const line = this.#line;
    const seen: string[] = [];
    this.#recording = seen;
    const result = await look();
    this.#recording = undefined;
    this.#replay = seen.concat(this.#replay);
    this.#chunk = chunk;
    this.#offset = offset;
    this.#line = line;
    return result;
  }

  /** Moves to the value's end and says true, or to the chunk's end and says false. */
  #advance(scan: Scan): boolean {
    while (this.#offset < this.#chunk.length) {
      if (scan.inString) {
        this.#advanceInString(scan);
        if (!scan.inString && scan.depth === 0) return true;
        continue;
      }
      const character = this.#chunk.charAt(this.#offset);
      if (scan.depth === 0 && ',]} \t\r\n'.includes(character)) return true;
      this.#offset++;
      this.#countLine(character);
      if (character === '"') {
        scan.inString = true;
      } else if (character === ':' && scan.depth === 1) {
        scan.members++;
      } else if (character === '{' || character === '[') {
        scan.depth++;
      } else if (character === '}' || character === ']') {
        scan.depth--;
        if (scan.depth === 0) return true;
      }
    }
    return false;
  }

  /** Nearly all of a file is inside strings, so this loop keeps to local variables. */
  #advanceInString(scan: Scan): void {
    const chunk = this.#chunk;
    let offset = this.#offset + (scan.escaped ? 1 : 0);
    while (offset < chunk.length) {
      const character = chunk[offset++];
      if (character === '\\') offset++;
      else if (character === '"') {
        scan.inString = false;
        break;
      } else if (character === '\n') {
        const problem = 'the line ends inside a string: it is cut off, or a quote or line break is not escaped';
        throw new InputError(`broken JSON: ${problem}`, this.place);
      }
    }
    scan.escaped = offset > chunk.length;
    this.#offset = Math.min(offset, chunk.length);
  }

  #countLine(character: string): void {
    if (character === '\r' || (character === '\n' && !this.#afterReturn)) this.#line++;
    this.#afterReturn = character === '\r';
  }

  async #nextChunk(): Promise<boolean> {
    const chunk: string | undefined = this.#replay.shift() ?? (await this.#source.rest.next()).value;
    if (chunk === undefined) return false;
    this.#recording?.push(chunk);
    this.#chunk = chunk;
    this.#offset = 0;
    return true;
  }
}
