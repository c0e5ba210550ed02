import { InputError, type Place } from '../errors.js';
import { describeType, type Row } from './row.js';

const YES_OR_NO: Readonly<Record<string, RegExp>> = {
  true: /^(true|t|yes|y|1(?:[.,]0+)?|pass|wahr|vrai|verdadero)$/i,
  false: /^(false|f|no|n|0(?:[.,]0+)?|fail|falsch|faux|falso)$/i,
};

/** The first of these fields that is not blank, as trimmed text. */
export function nameIn(row: Row, fields: readonly string[]): string | undefined {
  const name = fields.find((candidate) => !isBlank(row.fields[candidate]));
  if (name === undefined) return undefined;
  const value = row.fields[name];
  return typeof value === 'number' ? String(value) : asText(value, name, row.place).trim();
}

export function wholeNumberIn({ fields, place }: Row, name: string): number | undefined {
  const value = fields[name];
  if (isBlank(value)) return undefined;
  const number = typeof value === 'string' ? parseNumber(value) : value;
  if (typeof number === 'number' && Number.isSafeInteger(number) && number >= 0) return number;
  // A list may be nested too deeply to be written out.
  const given = typeof value === 'object' ? describeType(value) : JSON.stringify(value).slice(0, 40);
  throw new InputError(`"${name}" must be a whole number from 0, not ${given}`, place);
}

export function yesOrNoIn({ fields, place }: Row, name: string): boolean | undefined {
  if (isBlank(fields[name])) return undefined;
  const text = String(fields[name]).trim();
  const found = Object.keys(YES_OR_NO).find((answer) => YES_OR_NO[answer]?.test(text));
  if (found) return found === 'true';
  throw new InputError(`"${name}" must be true or false, not ${JSON.stringify(text.slice(0, 40))}`, place);
}

export function listColumns(names: Iterable<string>): string {
  const all = [...names].map((name) => (name.length > 40 ? `${name.slice(0, 40)}…` : name));
  return [...all.slice(0, 30), ...(all.length > 30 ? ['…'] : [])].join(', ') || 'none';
}

export function asText(value: unknown, name: string, place: Place): string {
  if (typeof value === 'string') return value;
  throw new InputError(`"${name}" must be text, not ${describeType(value)}`, place);
}

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && value.trim() === '');
}

/** Spreadsheets, pandas and NumPy write 1 as "1.0", "1,0" or "1.0e+00". "1.000" could be a thousand, so it is refused. */
function parseNumber(written: string): number {
  const text = written.normalize('NFKC').trim().replace(',', '.');
  return /^\+?\d+(\.\d*)?(e[+-]?\d+)?$/i.test(text) && !/[1-9]\d*\.\d{3}$/.test(text) ? Number(text) : Number.NaN;
}
