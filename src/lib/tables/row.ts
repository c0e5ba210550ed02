import { InputError, type Place } from '../errors.js';

export interface Row {
  /** By normalised name. Has no prototype, so `__proto__` and `constructor` are ordinary names. */
  fields: Record<string, unknown>;
  /** Where the row starts. */
  place: Place;
  /** The row's key in a keyed JSON object, as written. */
  key?: string;
}

export interface TableOptions {
  /** Normalised names that the caller reads. They find a header below title rows, and tell a row from a keyed object. */
  columns?: readonly string[];
}

const MAX_ROW_MEGABYTES = 64;

/** Bounds the memory that one row can take, also when a missing quote or bracket makes it run on. */
export const MAX_ROW_SIZE: number = MAX_ROW_MEGABYTES * 1024 * 1024;

export function tooLarge(what: 'row' | 'file', place: Place): InputError {
  const hint = what === 'row' ? ', or lacks a closing quote or bracket' : '';
  return new InputError(`this ${what} is over the limit of ${MAX_ROW_MEGABYTES} MB${hint}`, place);
}

export function normaliseName(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_');
}

/** Two values for one name are an error, unless the caller has listed its columns and this is not among them. */
export function toFields(
  entries: Iterable<readonly [string, unknown]>,
  known: ReadonlySet<string>,
  place: Place,
): Row['fields'] {
  const fields: Row['fields'] = Object.create(null);
  for (const [written, value] of entries) {
    const name = normaliseName(written);
    if (!(name in fields)) fields[name] = value;
    else if (fields[name] !== value && (known.size === 0 || known.has(name))) {
      throw new InputError(`"${name}" appears twice with different values; keep one`, place);
    }
  }
  return fields;
}

/** A value's type in a user's words, for messages. */
export function describeType(value: unknown): string {
  if (value === null || typeof value === 'boolean') return String(value);
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'string') return 'text';
  return typeof value === 'number' ? 'a number' : 'an object';
}

/** As the same cell would read from JSON. */
export function plainCell(value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return value instanceof Date ? value.toISOString().replace('T00:00:00.000Z', '') : value;
}
