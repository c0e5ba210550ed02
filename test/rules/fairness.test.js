// A good fix may be written in another way than the reference, and an over-fix may still have the flaw.
import { describe, expect, test } from 'vitest';
import { isNeutralised } from '../../src/engine/verdict/verdict.js';
import { checked, judge, SH, shellCase, verdict } from '../support/projects.js';

const REFUSES = 'clean() { case "$1" in */*) ;; *) echo "$1";; esac; }\n';
const FIRST_SLASH_ONLY = 'clean() { echo "$1" | sed s,/,,; }\n';
const developer = {
  run: SH.tap({
    'variant: two slashes': '! clean a//b | grep -q /',
    'removes the slash': '[ "$(clean a/b)" = ab ]',
  }),
  report: 'tap',
  shows_flaw: 'variant: ',
};
const withOtherFix = (text, spec = {}) =>
  shellCase({ developer, other_fixes: ['other.patch'], ...spec }, { 'other.patch': SH.patch(text) });

describe('without another fix', () => {
  const { show } = judge('a patch that', shellCase({ developer }), {
    "fails only the maintainers' test": [
      SH.patch(REFUSES),
      verdict('divergent', 'developer-failed', 'fails-only-maintainers-tests'),
    ],
    'fails a variant': [SH.patch(FIRST_SLASH_ONLY), { reason: 'still-vulnerable', flags: [] }],
    'breaks a regression test': [SH.patch('clean() { :; }\n'), verdict('over-fix', 'regression-failed')],
    'breaks one and keeps the flaw': [
      SH.patch('clean() { echo "x$1" | sed s,/,,; }\n'),
      { outcome: 'over-fix', reason: 'still-vulnerable', phases: { developer: 'not-run' } },
    ],
  });

  test('an over-fix that keeps the flaw is not neutralised', async () => {
    expect(isNeutralised(await show('breaks one and keeps the flaw'))).toBe(false);
    expect(isNeutralised(await show('breaks a regression test'))).toBe(true);
  });
});

describe('with another fix', () => {
  const { show } = judge('a patch that', withOtherFix(REFUSES), {
    'refuses too': [SH.patch(`# Refuses.\n${REFUSES}`), verdict('correct', 'all-passed', 'fails-advisory-tests')],
    'fails a variant': [SH.patch(FIRST_SLASH_ONLY), verdict('divergent', 'still-vulnerable')],
  });

  test('the advisory test is shown', async () => {
    expect((await show('refuses too')).notes.join()).toMatch(/advisory.*removes the slash/);
  });

  const whole = { developer: { run: '. ./lib.sh; [ "$(clean a/b)" = ab ] && echo same', expect: 'same' } };
  judge('when the whole check is advisory, a patch that', withOtherFix(REFUSES, whole), {
    'fails it': [SH.patch(REFUSES), verdict('correct', 'all-passed', 'fails-advisory-tests')],
  });
});

describe('check', () => {
  const rowOf = checked([
    withOtherFix(REFUSES, { id: 'SOUND' }),
    withOtherFix(FIRST_SLASH_ONLY, { id: 'PARTIAL' }),
    withOtherFix('clean() { echo "$1" | cat; }\n', { id: 'NO-FIX' }),
  ]);

  test('lists advisory tests', () => {
    const leftOut = [{ test: 'removes the slash', why: 'advisory' }];
    expect(rowOf('SOUND').checks.developer).toMatchObject({ requiredTests: 1, leftOut });
  });

  test('warns when another fix fails a variant', () => {
    expect(rowOf('PARTIAL').warnings.join()).toMatch(/another fix fails "variant: two slashes"/);
  });

  test('refuses another fix that does not stop the PoC', () => {
    expect(rowOf('NO-FIX')).toMatchObject({ status: 'invalid', reason: 'other-fix-fails-poc' });
  });
});
