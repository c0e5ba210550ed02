import { expect, test } from 'vitest';
import { classifyEnding } from '../../dist/features/agents/ending.js';

const call = (status, more = {}) => ({ model: 'a', status, ...more });
const OK = call(200);

test.each([
  ['a failure that a later answer made good', [call(529), OK], 'finished'],
  ['a prompt that has grown too long', [OK, call(400)], 'finished'],
  ['a last request that the end cut short', [OK, call(499)], 'finished'],
  ['a last answer of 401', [OK, call(401)], 'provider-failed'],
  ['credit that ran out on the way', [OK, call(400, { isOfAccount: true })], 'provider-failed'],
  ['only bad requests', [call(400), call(422)], 'provider-failed'],
  ['a model that never answered', [call(499)], 'provider-failed'],
  ['only a count of tokens that succeeded', [{ status: 200 }, call(400)], 'provider-failed'],
  ['only requests that we refused', [call(403, { refused: 'search' })], 'not-run'],
  ['no request at all', [], 'not-run'],
])('an agent that changes a file and exits with 0, after %s', (_title, log, ending) => {
  const facts = {
    result: { status: 0, stdout: '', stderr: '', collected: '' },
    log,
    isIdle: false,
    isOwnBudgetSpent: false,
  };
  expect(classifyEnding(facts, { model: { name: 'a' } }).ending).toBe(ending);
});
