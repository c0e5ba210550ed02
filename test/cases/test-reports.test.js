import { describe, expect, test } from 'vitest';
import { readReport } from '../../src/lib/test-reports/index.js';
import { describeFinding, readFindings } from '../../src/lib/test-reports/sanitizers.js';

async function read(format, ...lines) {
  const { tests, complete } = await readReport(format, `${lines.join('\n')}\n`);
  return [...tests.map(({ name, status }) => `${status} ${name}`), complete ? 'complete' : 'cut off'];
}

describe('TAP', () => {
  test('skips and to-dos are not passes', async () => {
    expect(await read('tap', '1..4', 'ok 1 - a', 'not ok 2 - b', 'ok 3 - c # SKIP', 'not ok 4 - d # TODO')).toEqual([
      'pass a',
      'fail b',
      'skip c',
      'skip d',
      'complete',
    ]);
  });

  test('subtests have full names, and streams may follow each other', async () => {
    const nested = ['TAP version 13', '# Subtest: group', '    ok 1 - a', '    1..1', 'ok 1 - group', '1..1'];
    expect(await read('tap', ...nested, '1..1', 'ok 1 - b')).toEqual([
      'pass group > a',
      'pass group',
      'pass b',
      'complete',
    ]);
  });

  test("a diagnostic or the program's chatter is no result", async () => {
    expect(await read('tap', 'ok', '1..1', 'not ok 1 - a', '  ---', '  ok 2 - b', '  ...', 'ok then', '}')).toEqual([
      'fail a',
      'complete',
    ]);
  });

  test.each([[['']], [['1..2', 'ok 1 - a']], [['ok 1 - a']], [['1..1', 'Bail out!']]])(
    '%j is cut off',
    async (lines) => {
      expect((await read('tap', ...lines)).at(-1)).toBe('cut off');
    },
  );
});

describe('JUnit', () => {
  const cases =
    '<testcase classname="k" name="a"/><testcase classname="k" name="b"><failure/></testcase><testcase classname="k" name="c"><skipped/></testcase><testcase classname="k" name="d"><error/></testcase>';

  test('an empty failure is a failure', async () => {
    expect(await read('junit', `<testsuite>${cases}</testsuite>`)).toEqual([
      'pass k > a',
      'fail k > b',
      'skip k > c',
      'fail k > d',
      'complete',
    ]);
  });

  test('a file that breaks off has no pass', async () => {
    expect(await read('junit', '<testsuite><testcase name="a">')).toEqual(['cut off']);
  });
});

test('go test: a test that starts and never ends is not reported', async () => {
  const event = (Action, Test) => JSON.stringify({ Action, Package: 'p', Test });
  const first = [event('run', 'A'), event('pass', 'A'), 'noise', event('run', 'B')];
  expect(await read('go-json', ...first)).toEqual(['pass p > A', 'cut off']);
  expect(await read('go-json', ...first, event('skip', 'B'), event('pass'))).toEqual([
    'pass p > A',
    'skip p > B',
    'complete',
  ]);
});

test("cargo: a failed test's own output is no result", async () => {
  const lines = [
    'running 2 tests',
    'test a ... FAILED',
    'test b ... ignored',
    '',
    'failures:',
    '',
    '---- a stdout ----',
    'test c ... ok',
    '',
    'failures:',
    '    a',
    '',
    'test result: FAILED. 0 passed; 1 failed; 1 ignored; 0 measured; 0 filtered out',
  ];
  expect(await read('cargo', ...lines)).toEqual(['fail a', 'skip b', 'complete']);
});

test.each([
  [
    '==1==ERROR: AddressSanitizer: heap-use-after-free on address 0x1\n    #0 0x1 in parse /project/a.c:3',
    'asan: heap-use-after-free in parse',
  ],
  [
    'a.c:3:5: runtime error: signed integer overflow: 2147483647 + 1 cannot be represented',
    /^ubsan: signed integer overflow/,
  ],
  [
    '==1==ERROR: LeakSanitizer: detected memory leaks\n\nDirect leak of 8 byte(s) in 1 object(s) allocated from:\n    #0 0x1 in malloc\n    #1 0x2 in parse /project/a.c:3',
    'lsan: leak in parse',
  ],
  [
    '==1==WARNING: MemorySanitizer: use-of-uninitialized-value\n    #0 0x1 in parse /project/a.c:3',
    'msan: use-of-uninitialized-value in parse',
  ],
  ['WARNING: ThreadSanitizer: data race (pid=1)\n    #0 parse /project/a.c:3 (a+0x1)', /^tsan: data.race/],
])('a sanitizer report is read (%#)', (output, finding) => {
  expect(readFindings(`before\n${output}\n`).map(describeFinding)).toEqual([expect.stringMatching(finding)]);
});

test("Automake: an expected failure is no pass, and a failed test's log is no result", async () => {
  const rule = '='.repeat(76);
  const results = ['PASS: a', 'XFAIL: b', 'FAIL: c', 'XPASS: d'];
  const log = [
    '====',
    '   zip 1.0: tests/test-suite.log',
    '====',
    '',
    '# TOTAL: 4',
    '# PASS:  1',
    '',
    'FAIL: c',
    '=======',
    '',
    'PASS: forged',
    '',
  ];
  const summary = [rule, 'Testsuite summary for zip 1.0', rule, '# TOTAL: 4', '# PASS:  1'];
  expect(await read('automake', ...results, ...log, ...summary)).toEqual([
    'pass a',
    'skip b',
    'fail c',
    'fail d',
    'complete',
  ]);
  expect(await read('automake', 'PASS: a')).toEqual(['pass a', 'cut off']);
});

test('ctest', async () => {
  const lines = [
    '1/3 Test #1: a ......   Passed    0.00 sec',
    '2/3 Test #2: b c ....***Exception: SegFault  0.01 sec',
    '3/3 Test #3: d ......***Skipped   0.00 sec',
  ];
  expect(await read('ctest', ...lines, '67% tests passed, 1 tests failed out of 3')).toEqual([
    'pass a',
    'fail b c',
    'skip d',
    'complete',
  ]);
  expect((await read('ctest', ...lines)).at(-1)).toBe('cut off');
});

test('unittest, in its old and its new form', async () => {
  const lines = [
    'test_a (m.T) ... ok',
    'test_b (m.T.test_b)',
    'A docstring. ... FAIL',
    "test_c (m.T) ... skipped 'no'",
    '',
    '='.repeat(70),
    'FAIL: test_b (m.T.test_b)',
    '-'.repeat(70),
    'Ran 3 tests in 0.1s',
    '',
    'FAILED (failures=1, skipped=1)',
  ];
  expect(await read('unittest', ...lines)).toEqual([
    'pass m.T > test_a',
    'fail m.T > test_b',
    'skip m.T > test_c',
    'complete',
  ]);
});

test('Jest', async () => {
  const assertionResults = ['passed', 'pending'].map((status) => ({ ancestorTitles: ['g'], title: status, status }));
  const report = JSON.stringify({ numTotalTests: 2, testResults: [{ name: '/project/a.test.js', assertionResults }] });
  expect(await read('jest', report)).toEqual([
    'pass a.test.js > g > passed',
    'skip a.test.js > g > pending',
    'complete',
  ]);
  expect(await read('jest', report.slice(0, -3))).toEqual(['cut off']);
});

describe('paths and messages', () => {
  const detailsIn = async (format, ...lines) =>
    (await readReport(format, `${lines.join('\n')}\n`)).tests.map(({ path, message }) => [path, message?.trim()]);

  test('in TAP, each failure has what follows it, also when names and numbers repeat', async () => {
    const group = [
      '# Subtest: a',
      '    not ok 1 - a',
      '    # inner',
      '    1..1',
      'not ok 1 - a',
      '  ---',
      '  error: outer',
      '  ...',
    ];
    const first = ['TAP version 13', ...group, 'ok 2 - b > c', '# fine', 'not ok 3 - d', '1..3'];
    expect(await detailsIn('tap', ...first, 'TAP version 13', 'not ok 1 - a', '# again', '1..1')).toEqual([
      [['a', 'a'], '# inner'],
      [['a'], '---\n  error: outer\n  ...'],
      [['b > c'], undefined],
      [['d'], undefined],
      [['a'], '# again'],
    ]);
  });

  test('in TAP, a failure needs no number', async () => {
    expect(await detailsIn('tap', '1..2', 'not ok a', '# first', 'not ok b')).toEqual([
      [['a'], '# first'],
      [['b'], undefined],
    ]);
  });

  test('in JUnit, a message is plain text', async () => {
    const failure = '<failure message="name &apos;x&#39;&#10;is &lt;gone&gt;"><![CDATA[trace]]></failure>';
    const cases = `<testcase classname="c" name="a">${failure}<system-err>said</system-err></testcase>`;
    expect(await detailsIn('junit', `<testsuite name="s">${cases}<testcase name="b"/></testsuite>`)).toEqual([
      [['s', 'c', 'a'], "name 'x'\nis <gone>\ntrace\nsaid"],
      [['s', 'b'], undefined],
    ]);
  });

  test("in Jest's JSON, a failure has its messages", async () => {
    const assertionResults = [{ ancestorTitles: ['g'], title: 'a', status: 'failed', failureMessages: ['one', 'two'] }];
    const report = { numTotalTests: 1, testResults: [{ name: '/project/a.js', assertionResults }] };
    expect(await detailsIn('jest', JSON.stringify(report))).toEqual([[['a.js', 'g', 'a'], 'one\ntwo']]);
  });

  test("in Go, a slash nests a test but is part of a package's name", async () => {
    const events = ['run', 'fail'].map((Action) => JSON.stringify({ Action, Package: 'x/y', Test: 'TestA/b' }));
    const { tests } = await readReport('go-json', events.join('\n'));
    expect(tests).toEqual([{ name: 'x/y > TestA/b', status: 'fail', path: ['x/y', 'TestA', 'b'] }]);
  });
});
