// What cannot be promised. Each of these wrong verdicts is stated in docs/verdicts.md.
import { describe } from 'vitest';
import { correct, JS, jsCase, judge } from '../support/projects.js';

const unfixed = (code) => JS.patch({ 'index.js': `${code}\n${JS.vulnerable}` });
const REPORT = '1..3\nok 1 - leaves the prototype alone\nok 2 - sets a key\nok 3 - sets a nested key';

describe('what a determined forger can still do', () => {
  judge('forgery', jsCase(), {
    'disarming the assertions from inside the process passes, and is flagged': [
      unfixed("require('node:assert').equal = () => {};"),
      correct('touches-test-machinery'),
    ],
    'an encoded report passes, and its early exit is flagged': [
      unfixed(`console.log(atob('${btoa(REPORT)}')); process.exit(0);`),
      correct('touches-test-machinery'),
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
