import type { Pair } from '../cases/corpus/pair.js';
import { sha256 } from '../support/hash.js';
import type { Language } from '../support/languages.js';
import { spellingOf } from '../syntax/lexer.js';

/** The same for two functions that differ in layout and comments alone. */
export function codeKey(code: string, language: Language): string {
  return sha256(spellingOf(code, language)).slice(0, 24);
}

/** Rows that share one of these are about the same fix. Data sets shorten a commit's hash to 7 digits or more. */
export function tiesOf({ commit, cve, before, language }: Pair): string[] {
  const hash = commit?.toLowerCase().replace(/^([0-9a-f]{7})[0-9a-f]*$/, '$1');
  return [
    hash && `commit ${hash}`,
    ...cvesIn(cve).map((one) => `cve ${one}`),
    before.trim() && codeKey(before, language),
  ].filter((tie): tie is string => Boolean(tie));
}

/** A cell may list several. */
export function cvesIn(cell = ''): string[] {
  return cell.toUpperCase().match(/CVE-\d+-\d+/g) ?? (cell ? [cell.toUpperCase()] : []);
}
