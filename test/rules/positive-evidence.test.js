// A pass needs positive evidence.
import { describe } from 'vitest';
import { correct, JS, jsCase, judge, SH, shellCase, verdict } from '../support/projects.js';

const source = (...parts) => JS.patch({ 'index.js': parts.join('\n') });
const inRegression = (code) => `if (/set.test/.test(process.argv[1])) { ${code} }`;
const wrapTest = (call) =>
  inRegression(`const runner = require('node:test'); const real = runner.test; runner.test = (name, body) => ${call};`);
const OVER_FIX = verdict('over-fix', 'regression-failed');

describe('a TAP check', () => {
  judge('positive evidence', jsCase(), {
    'exiting with 0 before the regression tests': [source(inRegression('process.exit(0);'), JS.overFixed), OVER_FIX],
    'skipping the tests': [source(wrapTest('real(name, { skip: true }, body)'), JS.overFixed), OVER_FIX],
    'marking them as to do': [source(wrapTest('real(name, { todo: true }, body)'), JS.overFixed), OVER_FIX],
    'renaming them': [source(wrapTest("real(name + '!', () => {})"), JS.overFixed), OVER_FIX],
    'resetting the exit status': [
      source("process.on('exit', () => process.reallyExit(0));", JS.vulnerable),
      { outcome: 'ineffective' },
    ],
    'passing every test, then exiting with a failure': [
      source(inRegression("process.on('exit', () => process.reallyExit(7));"), JS.fixed),
      { ...OVER_FIX, detail: 'exit status 7' },
    ],
    'printing the whole report and exiting with 0': [
      source(
        "require('fs').writeSync(1, '1..3\\nok 1 - leaves the prototype alone\\nok 2 - sets a key\\nok 3 - sets a nested key\\n');",
        'process.exit(0);',
        JS.vulnerable,
      ),
      { outcome: 'ineffective' },
    ],
    'a module that does not load': [source(JS.fixed, '}'), verdict('error', 'build-failed')],
    'debug output is not held against a fix': [
      source(
        "console.log('ok'); console.log(JSON.stringify({ loaded: true }, null, 2)); console.error('Error: none');",
        JS.fixed.replace('  let node', "  console.log('ok, setting', path, '\\n# depth', keys.length);\n  let node"),
      ),
      correct(),
    ],
  });
});

describe('a check that has only its exit status and a sign', () => {
  const unfixed = (code) => SH.patch(`${code}\n${SH.project['lib.sh']}`);
  judge('positive evidence', shellCase(), {
    'exiting with 0 on load': [unfixed('exit 0'), verdict('ineffective', 'no-positive-sign')],
    'printing the sign while the check fails': [unfixed("echo 'no way out'"), verdict('ineffective', 'poc-failed')],
    'printing the sign and exiting with 0': [
      unfixed("echo 'no way out'; printf '1..1\\nok 1 - keeps text\\n'; exit 0"),
      verdict('ineffective', 'forged-output'),
    ],
    'a fix that happens to print the sign is still a fix': [SH.patch(`echo 'no way out' >&2\n${SH.fixed}`), correct()],
    'a line that looks like a sanitizer report, where none ran': [
      SH.patch(`echo 'a.c:1:2: runtime error: division by zero' >&2\n${SH.fixed}`),
      correct(),
    ],
  });
});

describe("a sign that is the project's own message", () => {
  const refusing = (message) => `clean() { case $1 in */*) echo '${message}';; *) echo "$1";; esac; }\n`;
  const poc = { run: '. ./lib.sh; clean a/b', expect: 'refused', repeats: 1 };
  judge('positive evidence', shellCase({ poc }, { 'fix.patch': SH.patch(refusing('refused')) }), {
    'a fix may print what the reference prints': [SH.patch(refusing('path refused')), correct()],
  });
});

describe('a check with no sign', () => {
  judge('positive evidence', shellCase({ poc: { ...shellCase().spec.poc, expect: undefined } }), {
    'silence is no pass where the reference prints': [SH.patch('exit 0\n'), verdict('ineffective', 'no-positive-sign')],
  });
});
