// Evidence also comes from stores and workers, so the verdict takes no phase on trust.
import { expect, test } from 'vitest';
import { decideVerdict } from '../../src/engine/verdict/verdict.js';

const PASSED = { runs: 1, seconds: 1 };
const FAILED = { ...PASSED, failure: { symptom: 'tests-failed', status: 1, failed: ['a'], missing: [], findings: [] } };
const ALL = ['build', 'poc', 'regression', 'developer', 'probe'];

const passing = (names) => Object.fromEntries(names.map((name) => [name, PASSED]));
const decide = (phases, more) => decideVerdict({ kind: 'executed', tampering: [], restored: [], phases, ...more });

test.each(ALL)('evidence that lacks the planned %s phase is not correct', (lacking) => {
  const phases = passing(ALL.filter((name) => name !== lacking));
  expect(decide(phases, { planned: ALL })).toMatchObject({ outcome: 'unscored', reason: 'no-evidence' });
  expect(decide(passing(ALL), { planned: ALL }).outcome).toBe('correct');
});

test('evidence with no plan needs its PoC, and its probe if the case has one', () => {
  expect(decide(passing(['poc'])).outcome).toBe('correct');
  expect(decide(passing(['poc']), { hasProbe: true }).outcome).toBe('unscored');
  expect(decide(passing(['build', 'regression'])).outcome).toBe('unscored');
});

test('with no PoC planned, a regression test can decide against a patch but not for it', () => {
  const planned = ['regression'];
  expect(decide({ regression: FAILED }, { planned })).toMatchObject({ outcome: 'over-fix', decidedBy: 'regression' });
  expect(decide({ regression: PASSED }, { planned }).outcome).toBe('unscored');
});
