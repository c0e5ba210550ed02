import { expect, onTestFinished, test } from 'vitest';
import { FIX } from '../support/cases.js';
import { createHold, holdableCase, PATIENTLY } from '../support/held-builds.js';
import { jsonLines } from '../support/shared-data.js';
import { workspace } from '../support/workspace.js';

test('a ready case is judged while the controls of an earlier one, with many candidates, still run', async () => {
  const hold = createHold();
  const user = workspace();
  user.addCase(holdableCase({ id: 'SLOW-1' }, hold.script));
  user.addCase(holdableCase({ id: 'QUICK-1', regression: undefined }));
  const rows = [...Array(100).fill('SLOW-1'), 'QUICK-1'].map((id) => ({ case: id, patch: FIX }));
  user.write({ 'rows.jsonl': jsonLines(rows) });
  const { child, output, ended } = user.start(['run', 'suite', 'rows.jsonl', '--json', '--jobs', '2', '--unordered']);
  onTestFinished(() => child.kill() && ended);

  await hold.reached();
  await expect.poll(() => output.stdout, PATIENTLY).toContain('\n');
  expect(JSON.parse(output.stdout)).toMatchObject({ case: 'QUICK-1', outcome: 'correct' });
  expect(hold.processes()).toHaveLength(1);
});
