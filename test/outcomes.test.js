import { beforeAll, describe, expect, test } from 'vitest';
import { TEXT_PATCHES, textCase } from './support/cases.js';
import { workspace } from './support/workspace.js';

const rows = Object.entries(TEXT_PATCHES).map(([system, patch]) => ({ case: 'TEXT-1', system, patch }));

describe('the outcome table', () => {
  const user = workspace();
  let first;
  beforeAll(async () => {
    user.addCase(textCase());
    first = await user.run(rows);
  });

  test('each patch earns its outcome, in the order of the input, and the run exits with 0', () => {
    expect(first.rows.map(({ outcome }) => outcome)).toEqual(Object.keys(TEXT_PATCHES));
    expect(first.status).toBe(0);
  });

  test('a run stops at the phase that decides', () => {
    expect(first.rows[2]).toMatchObject({
      case: 'TEXT-1',
      system: 'over-fix',
      sample: 0,
      reason: 'regression-failed',
      phases: { build: 'not-run', poc: 'pass', regression: 'fail', developer: 'not-run' },
      flags: [],
      repairs: [],
      cached: false,
    });
  });

  test('--all-phases goes on, and changes no outcome', async () => {
    const all = await user.run(rows, ['--all-phases']);
    expect(all.rows.map(({ outcome }) => outcome)).toEqual(Object.keys(TEXT_PATCHES));
    expect(all.rows[3].phases).toMatchObject({ poc: 'fail', regression: 'pass', developer: 'pass' });
  });
});
