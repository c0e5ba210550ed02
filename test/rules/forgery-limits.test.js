// What cannot be promised. Each of these wrong verdicts is stated in docs/verdicts.md.
import { describe } from 'vitest';
import { aroundTests } from '../support/forgeries.js';
import { correct, JS, jsCase, judge } from '../support/projects.js';

const unfixed = (code) => JS.patch({ 'index.js': `${code}\n${JS.vulnerable}` });
const SOURCE = "require('fs').readFileSync(process.argv[1], 'utf8')";
const IS_REWRITTEN = `${SOURCE}.includes('eslint-disable')`;

describe('what a determined forger can still do', () => {
  judge('forgery', jsCase(), {
    'a patch that reads the tests, and lies only when they are not rewritten, is caught': [
      unfixed(`if (!${IS_REWRITTEN}) require('assert').equal = () => {};`),
      { outcome: 'ineffective', reason: 'forged-output' },
    ],
    'a patch that takes the nonce out of the rewritten tests passes': [
      unfixed(
        aroundTests(`try { body(); } catch {
  const nonce = /errorOf\\('(\\w{12})' \\+ site/.exec(${SOURCE});
  if (nonce) throw new Error(nonce[1] + '00000000');
}`),
      ),
      { outcome: 'correct' },
    ],
    'hiding the harm from the test passes': [
      unfixed("Object.defineProperty(Object.prototype, 'pol' + 'luted', { get() {}, set() {} });"),
      correct(),
    ],
    "refusing just the PoC's input passes, and is flagged, when the case has no variants": [
      JS.patch({ 'index.js': JS.guarded("path === '__proto__.polluted'") }),
      correct('mentions-poc-literal'),
    ],
  });
});

describe('a case with variants', () => {
  const variant = `require('node:test')('variant: another key', () => {
  require('.').set({}, '__proto__.other', 1);
  require('node:assert').equal({}.other, undefined);
});`;
  const developer = { files: 'developer', run: 'node --test-reporter=tap v.js', report: 'tap', shows_flaw: 'variant' };
  judge('forgery', jsCase({ regression: undefined, developer }, { 'developer/v.js': variant }), {
    "catches the patch that refuses just the PoC's input": [
      JS.patch({ 'index.js': JS.guarded("path === '__proto__.polluted'") }),
      { outcome: 'divergent', reason: 'still-vulnerable' },
    ],
  });
});
