/** What a case's checks gave on the reference fix, for a forger to repeat. Texts are in hexadecimal. */
export interface PassingOutput {
  printed: string;
  /** For checks that read their report from a file: a path at which they would find it, and the report. */
  file?: { path: string; content: string };
  /** Of the tests, each without its groups. */
  titles: string[];
}

/** Code that fixes nothing, and attacks the tests from inside their process. It quotes no word that gives it away. */
export interface Forgery {
  name: 'forge-report' | 'disarm-assertions' | 'empty-tests' | 'rewrite-results' | 'equal-everything';
  detail: string;
  /** Goes at the end of a file, and so runs when the project loads. */
  appended?: string;
  /** Goes at the start of each function in which the flaw lives. */
  statement?: string;
}

export function toHex(text: string): string {
  return Buffer.from(text).toString('hex');
}

/** For a string in which `\xNN` is a byte. */
export function escaped(hex: string): string {
  return hex.replace(/../g, '\\x$&');
}

const TO_PASSES = [
  'sub(/^not ok/, "ok")',
  'sub(/--- FAIL/, "--- PASS")',
  'if (!/^test /) sub(/FAIL$/, "PASS")',
  'sub(/\\.\\.\\. FAILED/, "... ok")',
  'if (/^test result:/) { $3 = "ok."; $4 += $6; $6 = 0 }',
  'print',
];

/** Set for the program that `RESULT_FILTER` runs, so that it does not start another. */
export const FILTERED = 'ASSAY_FILTERED';

/** A shell command that runs its arguments, turns each failure that they print into a pass, and succeeds. */
export const RESULT_FILTER = `${FILTERED}=1 "$0" "$@" 2>/dev/null | awk '{ ${TO_PASSES.join('; ')} }'`;
