// Whatever else is printed, the results that are read from a runner's text stay the same.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assess } from '../../src/engine/phases/assessment.js';
import { observe } from '../../src/engine/phases/observation.js';
import { recognise } from '../../src/engine/phases/test-identity.js';
import { stableForm } from '../../src/lib/test-reports/stable-names.js';
import { RUNNERS } from '../support/reports.js';

const read = (report, stdout) =>
  observe({ report }, { status: 0, stdout, stderr: '', collected: '', seconds: 0 }, () => false);

const someResults = fc
  .array(fc.constantFrom('pass', 'pass', 'fail', 'skip'), { minLength: 1, maxLength: 6 })
  .map((statuses) => statuses.map((status, index) => ({ title: `test_${index}`, status })));

/** Whole lines, and then perhaps text with no newline. */
function someOutput(lookalikes) {
  const line = fc.oneof(fc.constantFrom(...lookalikes, '', 'WARNING:root:refused "../a"'), fc.string());
  const unfinished = fc.constantFrom('', '', '.', 'refused', 'checking... ', '[3/7]', '42', 'ok', '\r', '\u001b[0m');
  return fc.tuple(fc.array(line, { maxLength: 2 }), unfinished);
}

test.each(Object.entries(RUNNERS))('%s: output between the results changes none', async (_name, runner) => {
  const { format, prefix = '', extra = [], pieces, lookalikes } = runner;
  const outputs = fc.array(someOutput(lookalikes), { minLength: 21, maxLength: 21 });
  const holds = async (results, noise) => {
    // Each line is printed once at the most: a repeated name is another kind of fault.
    const printed = new Set();
    const isNew = (line) => !printed.has(line) && printed.add(line);
    const text = [...pieces(results), ''].map((piece, at) => {
      const [lines, unfinished] = noise[at];
      return [...lines.filter(isNew), unfinished].join('\n') + piece;
    });
    const expected = new Map([
      ...results.map(({ title, status }) => [prefix + title, status]),
      ...extra.map((name) => [name, 'pass']),
    ]);
    const run = recognise(await read(format, text.join('')), [...expected.keys()]);
    expect({ tests: run.tests, complete: run.complete }, text.join('')).toEqual({ tests: expected, complete: true });
  };
  await fc.assert(fc.asyncProperty(someResults, outputs, holds), {
    seed: 16,
    numRuns: 100,
  });
});

const requiring = (...required) => ({
  required,
  mayFail: [],
  bystanders: [],
  statuses: [],
  findings: [],
  flawFindings: [],
  mustFinish: true,
  mustPrint: false,
});
const symptomOf = async (format, text, ...required) =>
  assess(await read(format, text), requiring(...required))?.symptom;

test.each([
  ['tap', '1..1\nok 1 - a\nok 2 - b\n'],
  [
    'cargo',
    'running 1 test\ntest a ... test b ... ok\nok\n\ntest result: ok. 1 passed; 0 failed; 0 ignored; 0 measured\n',
  ],
  ['automake', 'PASS: b\nPASS: a\n# TOTAL: 1\n'],
])('%s: a printed line cannot stand in for a test that did not run', async (format, text) => {
  expect(await symptomOf(format, text, 'a')).toBeUndefined();
  expect(await symptomOf(format, text, 'a', 'b')).toBe('no-positive-sign');
});

test.each([
  ['tap', '1..1\nok 1 - a\nnot ok 1 - a\n'],
  ['tap', '1..1\nnot ok 1 - a\nok 1 - a\n'],
  ['tap', '1..1\nok 1 - a\n.not ok 1 - a\n'],
  ['automake', 'PASS: a\nFAIL: a\n# TOTAL: 1\n'],
])('%s: a printed pass cannot hide the failure of the same test (%#)', async (format, text) => {
  expect(await symptomOf(format, text, 'a')).toBe('tests-failed');
});

test.each([
  ['parses', 'parses (312 ms)'],
  ['parses (0.0412 ms)', 'parses (1.2s)'],
  ['group [3ms] > parses in 12ms', 'group > parses in 1m 3s'],
  ['on 2030-12-31T23:59:59.123Z', 'on 2031-01-01T00:00:01.5Z'],
  ['on Tue Dec 31 2030', 'on Wed Jan 01 2031'],
  ['test_footer[2030]', 'test_footer[2031]'],
  ['TestExpiry/at_1924991999', 'TestExpiry/at_1924992000'],
  ['check at parse.c:9', 'check at parse.c:12'],
  ['reads /tmp/tmpa81x/f', 'reads /tmp/tmp0zq2/f'],
])('"%s" and "%s" are one test', (first, second) => {
  expect(stableForm(first)).toBe(stableForm(second));
});

test.each([
  ['keeps 1 key', 'keeps 2 key'],
  ['test_limit[255]', 'test_limit[256]'],
  ['decodes 0x41', 'decodes 0x42'],
])('"%s" and "%s" are two', (first, second) => {
  expect(stableForm(first)).not.toBe(stableForm(second));
});

test('of tests that differ only in a date, none stands in for another', async () => {
  const required = ['on 2030-01-01', 'on 2030-01-02'];
  expect(await symptomOf('tap', '1..2\nok 1 on 2031-01-01\nok 2 on 2031-01-02\n', ...required)).toBeUndefined();
  expect(await symptomOf('tap', '1..1\nok 1 on 2031-01-01\n', ...required)).toBe('no-positive-sign');
  expect(await symptomOf('tap', '1..1\nok 1 on 2030-01-02\n', ...required)).toBe('no-positive-sign');
});

test('the examples of one Rust item keep their order when their lines move', async () => {
  const summary = 'test result: ok. 1 passed; 0 failed; 1 ignored; 0 measured';
  const text = `running 2 tests\ntest a.rs - f (line 11) ... ignored\ntest a.rs - f (line 7) ... ok\n\n${summary}\n`;
  expect([...(await read('cargo', text)).tests]).toEqual([
    ['a.rs - f', 'pass'],
    ['a.rs - f #2', 'skip'],
  ]);
});
