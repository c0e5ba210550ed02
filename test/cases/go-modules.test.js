import { expect, test } from 'vitest';
import { isMissingModule } from '../../src/languages/go/modules/client.js';

test.each([
  ['go: example.test/a@v9.0.0: invalid version: unknown revision v9.0.0', true],
  ['go: example.test/a@v1.0.0: reading https://proxy.test/example.test/a/@v/v1.0.0.info: 404 Not Found', true],
  [
    "invalid version: git ls-remote -q origin: exit status 128:\n\tfatal: unable to access 'https://example.test/a/'",
    false,
  ],
  ['example.test/a@v1.0.0: verifying module: reading https://sum.test/lookup/a@v1.0.0: 404 Not Found', false],
  ['reading https://proxy.test/a/@v/v1.0.0.mod: 404 Not Found\n\tserver response: dial tcp: no such host', true],
  ['reading https://proxy.test/example.test/a/@v/v1.0.0.info: 503 Service Unavailable', false],
])("%s is the patch's fault: %s", (stderr, expected) => {
  expect(isMissingModule(stderr)).toBe(expected);
});
