import { distinct } from './groups.js';

/** Each weakness that a cell lists, in one spelling: `79`, `cwe79` and `CWE-079` are all `CWE-79`. */
export function cwesIn(written: string): string[] {
  return distinct((written.match(/\d+/g) ?? []).map((number) => `CWE-${Number(number)}`));
}

/** One weakness in that spelling. A name without a number, such as `NVD-CWE-Other`, stays as it is. */
export function cweNamed(written: string): string {
  return cwesIn(written)[0] ?? written;
}
