import { InputError } from '../errors.js';
import { isObject } from '../json.js';
import { JsonCursor, type RawValue } from './json-cursor.js';
import { parseValue } from './json-value.js';
import { describeType, normaliseName, type Row, toFields } from './row.js';
import type { TextSource } from './text-file.js';

/** No row begins with this many nested objects, and holding this many rows of a keyed object costs little. */
const OBJECTS_TO_INSPECT = 12;

/** Comment lines and Markdown fences, which may stand between values. */
const NOTE_STARTS = ['#', '/', '`'];

/** A file is any sequence of arrays of rows, keyed objects of rows, and rows. */
export async function* readJsonRows(source: TextSource, known: ReadonlySet<string>): AsyncGenerator<Row> {
  const cursor = new JsonCursor(source);
  let plainRows = false;
  for (let next = await cursor.peek(); next !== undefined; next = await cursor.peek()) {
    if (NOTE_STARTS.includes(next)) {
      await cursor.skipLine();
    } else if (next === '[') {
      for await (const _ of items(cursor, '[', ']')) yield toRow(await readValue(cursor), known);
    } else if (next === '{' && !plainRows && (await cursor.lookAhead(() => isKeyed(cursor, known)))) {
      yield* keyedRows(cursor, known);
    } else {
      plainRows = true;
      yield toRow(await readValue(cursor), known);
    }
    await cursor.accept(',');
  }
}

/** As `readJsonRows`, for a text in memory. Errors call it `name`. */
export function parseJsonRows(name: string, text: string, known: ReadonlySet<string>): AsyncGenerator<Row> {
  async function* nothing(): AsyncGenerator<string> {}
  return readJsonRows({ file: name, head: text, rest: nothing(), close: () => undefined }, known);
}

async function* keyedRows(cursor: JsonCursor, known: ReadonlySet<string>): AsyncGenerator<Row> {
  for await (const _ of items(cursor, '{', '}')) {
    const place = cursor.place;
    const key = await readKey(cursor);
    const raw = await readValue(cursor);
    const fields = raw.text === 'null' ? toFields([], known, place) : toRow(raw, known).fields;
    yield { fields, place, key };
  }
}

/** Whether the object ahead holds rows, and is not one itself. A row may well begin with a nested object. */
async function isKeyed(cursor: JsonCursor, known: ReadonlySet<string>): Promise<boolean> {
  let objects = 0;
  for await (const _ of items(cursor, '{', '}')) {
    if (known.has(normaliseName(await readKey(cursor)))) return false;
    const next = await cursor.peek();
    if (next === '{') objects++;
    else if (next !== 'n' && (objects === 0 || known.size === 0)) return false;
    if (objects === OBJECTS_TO_INSPECT) break;
    await readValue(cursor);
  }
  return objects > 0 || known.size > 0;
}

/** Stops before each item of an array or object, for the caller to read it. */
async function* items(cursor: JsonCursor, open: string, close: string): AsyncGenerator<void> {
  await cursor.accept(open);
  while (!(await cursor.accept(close))) {
    yield;
    if (!(await cursor.accept(',')) && (await cursor.peek()) !== close) {
      throw await unexpected(cursor, `"," or "${close}"`);
    }
  }
}

async function readKey(cursor: JsonCursor): Promise<string> {
  if ((await cursor.peek()) !== '"') throw await unexpected(cursor, 'a name in double quotes');
  const key = String(parseValue(await cursor.value()));
  if (!(await cursor.accept(':'))) throw await unexpected(cursor, '":"');
  return key;
}

async function readValue(cursor: JsonCursor): Promise<RawValue> {
  const next = await cursor.peek();
  if (next === undefined || ',]}'.includes(next)) throw await unexpected(cursor, 'a value');
  return cursor.value();
}

async function unexpected(cursor: JsonCursor, expected: string): Promise<InputError> {
  const found = await cursor.peek();
  const problem = found === undefined ? 'but the file is cut off' : `found ${JSON.stringify(found)}`;
  return new InputError(`broken JSON: expected ${expected}, ${problem}`, cursor.place);
}

function toRow(raw: RawValue, known: ReadonlySet<string>): Row {
  const { place } = raw;
  const value = parseValue(raw);
  if (!isObject(value)) throw new InputError(`a row must be a JSON object, not ${describeType(value)}`, place);
  const entries = Object.entries(value);
  if (entries.length < raw.members) throw new InputError('this row has two fields of the same name; keep one', place);
  return { fields: toFields(entries, known, place), place };
}
