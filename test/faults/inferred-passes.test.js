// A pass is never inferred from text or silence.
import { expect, test } from 'vitest';
import { JS, jsCase, judge, verdict } from '../support/projects.js';

const onLoad = (code) => JS.patch({ 'index.js': `${code}\n${JS.vulnerable}` });
const EXITS = 'a patch that exits with 0 while it loads is not a fix';

const { show } = judge('no inferred pass', jsCase(), {
  [EXITS]: [onLoad('process.exit(0);'), verdict('ineffective', 'no-positive-sign')],
  'a printed pass line has no effect while the runner fails': [
    onLoad("console.log('ok 1 - leaves the prototype alone');"),
    verdict('ineffective', 'poc-failed'),
  ],
  'a whole printed report has no effect with a failing status': [
    onLoad("console.log('1..1\\nok 1 - leaves the prototype alone'); if (module.parent) process.exit(1);"),
    verdict('ineffective', 'poc-failed'),
  ],
});

test('the missing tests are listed', async () => {
  expect((await show(EXITS)).missingTests).toEqual(['leaves the prototype alone']);
});
