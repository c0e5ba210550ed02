import type { FunctionPair } from '../../inputs/corpora/pair.js';
import type { Language } from '../../languages/language.js';
import { spellingOf } from '../../languages/syntax/lexer.js';
import { sha256 } from '../../lib/hash.js';

/** The same for two functions that differ in layout and comments alone. */
export function codeKey(code: string, language: Language): string {
  return sha256(spellingOf(code, language)).slice(0, 24);
}

/** Rows that share one of these are about the same fix. Data sets shorten a commit's hash to 7 digits or more. */
export function tiesOf({ commit, cve, before, language }: FunctionPair): string[] {
  const hash = commitIn(commit)?.replace(/^([0-9a-f]{7})[0-9a-f]*$/, '$1');
  return [
    hash && `commit ${hash}`,
    ...cvesIn(cve).map((one) => `cve ${one}`),
    before.trim() && codeKey(before, language),
  ].filter((tie): tie is string => Boolean(tie));
}

/** In lower case. A placeholder such as `unknown`, `-1` or all zeros is none. */
export function commitIn(cell = ''): string | undefined {
  const isReal = /\d|^[a-f]{7,}$/i.test(cell) && !/^(-1|[0\W]*)$/.test(cell);
  return isReal ? cell.toLowerCase() : undefined;
}

/** A cell may list several, or hold another register's id. A placeholder such as `unknown` or `CVE-2020-XXXX` is none. */
export function cvesIn(cell = ''): string[] {
  const text = cell.toUpperCase();
  const cves = Array.from(text.matchAll(/CVE[-_ ](\d+)[-_ ](\d*[1-9]\d*)/g), ([, year, id]) => `CVE-${year}-${id}`);
  const isOtherId = /^GHSA(-\w{4}){3}$/.test(text) || (/[1-9]/.test(text) && !/^(CVE|.{0,3}$)/.test(text));
  return cves.length === 0 && isOtherId && !/XXXX|\?/.test(text) ? [text] : cves;
}
