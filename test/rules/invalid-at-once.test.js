// A case that cannot be valid says so after one run. With this many repeats, waiting for all would outlast the test.
import { expect, test } from 'vitest';
import { FIX, textCase } from '../support/cases.js';
import { workspace } from '../support/workspace.js';

const SLOWLY = 'sleep 0.5; ';
const tap = (...lines) => `${SLOWLY}printf '%s\\n' ${lines.map((line) => `'${line}'`).join(' ')} 1..${lines.length}`;

test.each([
  [
    { poc: { run: tap('ok 1 - keeps names', 'ok 2 - refuses a slash'), report: 'tap', only: '^refuses slashes$' } },
    '`only` asks for ^refuses slashes$, and the nearest that it reported is "refuses a slash"',
  ],
  [
    { poc: { run: `${SLOWLY}echo start; echo input was refused`, expect: '^input refused$' } },
    'does not match `expect`, which is ^input refused$; the nearest line is "input was refused"',
  ],
  [{ regression: { run: `${SLOWLY}echo 3 passed`, expect: 'passing' } }, 'does not match `expect`, which is passing'],
  [{ poc: { run: tap('not ok 1 - slash'), report: 'tap' } }, 'the reference fix does not pass the PoC: "slash" fails'],
])('%j is invalid: %s', async (checks, detail) => {
  const user = workspace();
  const repeated = Object.entries(checks).map(([name, check]) => [name, { ...check, repeats: 1000 }]);
  user.addCase(textCase(Object.fromEntries(repeated)));
  const { rows } = await user.cli(['check', 'suite', '--json']);
  expect(rows).toMatchObject([{ status: 'invalid', detail: expect.stringContaining(detail) }]);
});

test('a later run takes that from the store, and `check` tries again', async () => {
  const user = workspace();
  user.addCase(textCase({ poc: { run: 'true' } }));
  const details = [];
  for (const command of ['run', 'run', 'check']) {
    const { rows } = await (command === 'run'
      ? user.run([{ case: 'TEXT-1', patch: FIX }])
      : user.cli([command, 'suite', '--json']));
    details.push(rows[0].detail);
  }
  expect(details.map((detail) => detail.includes('as found before'))).toEqual([false, true, false]);
});
