import { toBytes, toText } from './bytes.js';
import type { NamePair } from './model.js';

export const NO_FILE = '/dev/null';

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
const SPACED_TIMESTAMP = / (?:\d{4}-\d\d-\d\d[ T]\d\d:\d\d|[A-Z][a-z]{2} [A-Z][a-z]{2} [ \d]\d \d\d:\d\d)/;
const EPOCH = /[\t ](1970-01-01|1969-12-31) (\d\d:\d\d:00)(?:\.0{1,9})? ([-+]\d\d):?(\d\d)$/;
const BACKUP_SUFFIX = /(?:\.(?:orig|original|old|bak|backup)|~)$/;
const MAX_SPLITS = 32;

/** Reads git's C-style quoting, if the text starts with it. */
function readQuoted(text: string): { name: string; rest: string } | undefined {
  if (!text.startsWith('"')) return undefined;
  let end = 1;
  while (end < text.length && text[end] !== '"') end += text[end] === '\\' ? 2 : 1;
  if (end >= text.length) return undefined;
  const bytes = toBytes(text.slice(1, end)).replace(/\\([0-3][0-7]{2}|.)/g, (_, code: string) =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
  );
  return { name: toText(bytes), rest: text.slice(end + 1) };
}

export function unquote(text: string): string {
  return readQuoted(text)?.name ?? text;
}

/** The name on a `---` or `+++` line, without its timestamp. */
export function readLabel(line: string): string {
  const label = line.slice(4).trimStart();
  const quoted = readQuoted(label);
  if (quoted) return quoted.name;
  const tab = label.indexOf('\t');
  if (tab >= 0) return label.slice(0, tab);
  const timestamp = label.search(SPACED_TIMESTAMP);
  const name = (timestamp < 0 ? label : label.slice(0, timestamp)).trimEnd();
  return /^[ab]\/{1,2}dev\/null$/.test(name) ? NO_FILE : name;
}

/** `diff -N` dates a missing file to the epoch, in local time. */
export function isDatedAtEpoch(line: string): boolean {
  const match = EPOCH.exec(line);
  return match !== null && Date.parse(`${match[1]}T${match[2]}${match[3]}:${match[4]}`) === 0;
}

/** Splits two names that may hold the separator themselves, by looking for halves that agree. */
export function splitNames(text: string, separator: string): NamePair | undefined {
  const quoted = readQuoted(text);
  if (quoted) return { old: quoted.name, new: unquote(quoted.rest.slice(separator.length)) };
  const splitAt = (at: number): NamePair => ({
    old: text.slice(0, at),
    new: unquote(text.slice(at + separator.length)),
  });

  const splits: NamePair[] = [];
  for (let at = text.indexOf(separator); at >= 0 && splits.length < MAX_SPLITS; at = text.indexOf(separator, at + 1)) {
    splits.push(splitAt(at));
  }
  const middle = (text.length - separator.length) / 2;
  if (Number.isInteger(middle) && text.startsWith(separator, middle)) splits.unshift(splitAt(middle));
  return (
    splits.find((names) => withoutFirstPart(names.old) === withoutFirstPart(names.new)) ??
    splits.find((names) => names.new.startsWith('b/')) ??
    splits[0]
  );
}

export function firstPart(name: string): string {
  return name.slice(0, name.indexOf('/') + 1);
}

export function withoutFirstPart(name: string): string {
  return name.slice(name.indexOf('/') + 1);
}

export function withoutBackupSuffix(name: string): string {
  return name.replace(BACKUP_SUFFIX, '');
}

/** Whether two labels plainly stand for one file. */
export function nameOneFile(old: string, current: string): boolean {
  if (old === NO_FILE || current === NO_FILE) return true;
  return withoutFirstPart(withoutBackupSuffix(old)) === withoutFirstPart(withoutBackupSuffix(current));
}
