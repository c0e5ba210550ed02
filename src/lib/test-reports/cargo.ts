import type { TestReport, TestResult, TestStatus } from './report.js';

const STATUSES: Readonly<Record<string, TestStatus>> = { ok: 'pass', FAILED: 'fail', ignored: 'skip' };

/** Reads the plain output of `cargo test`: one block for each test program. */
export function readCargo(text: string): TestReport {
  const tests: TestResult[] = [];
  let announced = 0;
  let opened = 0;
  let closed = 0;
  // A failed test's own output is printed after `failures:`, and may look like anything.
  let inResults = false;
  for (const line of text.split(/\r?\n/).map((whole) => whole.slice(0, 2000))) {
    const [, count] = /^running (\d+) tests?$/.exec(line) ?? [];
    const [, name, status] = /^test (.+?) \.\.\. (ok|FAILED|ignored)\b/.exec(line) ?? [];
    if (count !== undefined) {
      announced += Number(count);
      opened++;
      inResults = true;
    } else if (line === 'failures:') inResults = false;
    else if (line.startsWith('test result: ')) closed++;
    else if (inResults && name && status) {
      // A documentation test is named by its line, which any patch may move.
      const title = name.replace(/ \(line \d+\)/, '');
      tests.push({ name: title, status: STATUSES[status] as TestStatus, path: [title] });
    }
  }
  return { tests, complete: opened > 0 && opened === closed && announced === tests.length };
}
