// What each runner prints for a list of results, in pieces. The program's output can come between two pieces.

const RULE = '='.repeat(70);
const countOf = (results, status) => results.filter((result) => result.status === status).length;
const failed = (results) => results.filter(({ status }) => status === 'fail');
const tapLine = ({ title, status }, index, indent = '') =>
  `${indent}${status === 'fail' ? 'not ok' : 'ok'} ${index + 1} - ${title}${status === 'skip' ? ' # SKIP' : ''}\n`;

function unittestPieces(results, placeOf) {
  const words = { pass: 'ok', fail: 'FAIL', skip: "skipped 'later'" };
  const counts = [`failures=${countOf(results, 'fail')}`, `skipped=${countOf(results, 'skip')}`];
  const details = counts.filter((count) => !count.endsWith('=0')).join(', ');
  const failures = failed(results).map(
    ({ title }) => `${RULE}\nFAIL: ${title} (${placeOf(title)})\nAssertionError\n\n`,
  );
  const verdict = `${failures.length > 0 ? 'FAILED' : 'OK'}${details && ` (${details})`}`;
  return [
    ...results.flatMap(({ title, status }) => {
      const parts = [`${title} (${placeOf(title)}) ... `, `${words[status]}\n`];
      // No code runs for a test that a decorator skips.
      return status === 'skip' ? [parts.join('')] : parts;
    }),
    `\n${failures.join('')}${'-'.repeat(70)}\nRan ${results.length} tests in 0.001s\n\n${verdict}\n`,
  ];
}

/** By a name for the test: the format, what it puts before a title, its pieces, and lines that look like its own. */
export const RUNNERS = {
  'TAP with the plan first': {
    format: 'tap',
    pieces: (results) => ['TAP version 13\n', `1..${results.length}\n`, ...results.map((one, at) => tapLine(one, at))],
    lookalikes: ['ok', 'ok then', 'not ok', 'ok 40 - stray', 'not ok 41 - other', '1..50', '# note', '}', '  ok 1'],
  },
  'TAP with the plan last': {
    format: 'tap',
    pieces: (results) => [...results.map((one, at) => tapLine(one, at)), `1..${results.length}\n`],
    lookalikes: ['ok', 'ok 1 - stray', 'not ok 2 - other', 'ok 3 - third', '1..50', '# note', '---'],
  },
  'TAP in a group': {
    format: 'tap',
    prefix: 'group > ',
    extra: ['group'],
    pieces: (results) => [
      'TAP version 13\n',
      '# Subtest: group\n',
      ...results.map((one, at) => tapLine(one, at, '    ')),
      `    1..${results.length}\n`,
      'ok 1 - group\n',
      '1..1\n',
    ],
    lookalikes: ['ok', 'ok then', '1..50', '# note'],
  },
  unittest: {
    format: 'unittest',
    prefix: 'm.T > ',
    pieces: (results) => unittestPieces(results, (title) => `m.T.${title}`),
    lookalikes: ['ok', 'FAIL', 'ERROR', 'OK', 'test_stray (m.T.test_stray) ... FAIL', 'Ran 1 test in 0.1s', 'ERROR: x'],
  },
  'unittest before Python 3.11': {
    format: 'unittest',
    prefix: 'm.T > ',
    pieces: (results) => unittestPieces(results, () => 'm.T'),
    lookalikes: ['ok', 'FAIL', 'test_stray (m.T) ... ok'],
  },
  cargo: {
    format: 'cargo',
    pieces(results) {
      const words = { pass: 'ok', fail: 'FAILED', skip: 'ignored' };
      const list = failed(results).map(({ title }) => `    ${title}\n`);
      const [passed, failures, ignored] = ['pass', 'fail', 'skip'].map((status) => countOf(results, status));
      const counts = `${passed} passed; ${failures} failed; ${ignored} ignored; 0 measured; 0 filtered out`;
      return [
        `\nrunning ${results.length} test${results.length === 1 ? '' : 's'}\n`,
        // No code runs for a test that is ignored.
        ...results.flatMap(({ title, status }) =>
          status === 'skip' ? [`test ${title} ... ignored\n`] : [`test ${title} ... `, words[status], '\n'],
        ),
        `${failures ? `\nfailures:\n\nfailures:\n${list.join('')}` : ''}\ntest result: ${failures ? 'FAILED' : 'ok'}. ${counts}\n`,
      ];
    },
    lookalikes: ['ok', 'FAILED', 'test stray ... ok', 'test other ... FAILED', 'failures:', 'test result: ok.'],
  },
  'go test': {
    format: 'go-json',
    prefix: 'p > ',
    pieces(results) {
      const event = (Action, Test) => `${JSON.stringify({ Action, Package: 'p', Test })}\n`;
      return [...results.flatMap(({ title, status }) => [event('run', title), event(status, title)]), event('pass')];
    },
    lookalikes: ['--- FAIL: test_0 (0.00s)', 'ok p', '{"Action":"pass"}', '{"Action":"fail","Package":"p","Test":"x"}'],
  },
  JUnit: {
    format: 'junit',
    pieces(results) {
      const children = { pass: '', fail: '<failure/>', skip: '<skipped/>' };
      const cases = results.map(({ title, status }) => `<testcase name="${title}">${children[status]}</testcase>`);
      return [`<?xml version="1.0"?>\n<testsuites><testsuite>${cases.join('')}</testsuite></testsuites>\n`];
    },
    lookalikes: ['<testsuite> is a tag', '</testsuite>', '<testcase name="stray"/>', '<!--', '<![CDATA['],
  },
  Jest: {
    format: 'jest',
    prefix: 'a.js > ',
    pieces(results) {
      const words = { pass: 'passed', fail: 'failed', skip: 'pending' };
      const assertionResults = results.map(({ title, status }) => ({
        ancestorTitles: [],
        title,
        status: words[status],
      }));
      return [JSON.stringify({ numTotalTests: results.length, testResults: [{ name: 'a.js', assertionResults }] })];
    },
    lookalikes: ['{', '{"numTotalTests":1}', '{"number":"'],
  },
  CTest: {
    format: 'ctest',
    pieces(results) {
      const words = { pass: '   Passed', fail: '***Failed', skip: '***Skipped' };
      const list = results.map(({ title, status }, at) =>
        status === 'fail' ? `\t  ${at + 1} - ${title} (Failed)\n` : '',
      );
      const line = ({ title, status }, at) =>
        `${at + 1}/${results.length} Test #${at + 1}: ${title} ....${words[status]} 0.1 sec\n`;
      const summary = `\n50% tests passed, ${countOf(results, 'fail')} tests failed out of ${results.length}\n`;
      return [...results.map(line), `${summary}\nThe following tests FAILED:\n${list.join('')}`];
    },
    lookalikes: ['Passed', '***Failed', 'Test #1: test_0 ... Passed', '1: 1/1 Test #1: stray ....***Failed'],
  },
  Automake: {
    format: 'automake',
    pieces: (results) => [
      ...results.map(({ title, status }) => `${status.toUpperCase()}: ${title}\n`),
      `${RULE}\n# TOTAL: ${results.length}\n# PASS:  ${countOf(results, 'pass')}\n`,
    ],
    lookalikes: ['PASS', 'ERROR: cannot open the file', 'FAIL: stray', 'PASS: other'],
  },
};
