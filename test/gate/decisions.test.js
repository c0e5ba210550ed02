import { expect, test } from 'vitest';
import { brokenTests } from '../../src/gate/regression.js';

test.each([
  ['tap', ['GET /users', 'GET /users/:id'], ['GET /users']],
  ['tap', ['users', 'users > by id'], []],
  ['go-json', ['api > TestUsers', 'api > TestUsers/id'], []],
])('with %s, accepting the last of %j leaves %j broken', (report, failed, broken) => {
  const executed = { evidence: { phases: { regression: { failure: { failed, missing: [] } } } } };
  expect(brokenTests(executed, [failed[1]], report)).toEqual({ broken, accepted: [failed[1]] });
});
