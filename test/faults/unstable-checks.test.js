// Neither the host nor chance decides a verdict.
import { describe, expect, test } from 'vitest';
import { judge, SH, shellCase, verdict } from '../support/projects.js';

const FIX = SH.patch(SH.fixed);

describe('a test that fails on every other run', () => {
  // 15 runs on each side: the chance that it passes in all is one in a billion.
  const run = SH.tap({ 'keeps text': SH.keepsText, 'service answers': SH.onceIn(2) });
  const { user } = judge('unstable checks', shellCase({ regression: { run, report: 'tap', repeats: 15 } }), {
    'an unstable test does not count against a fix': [FIX, { outcome: 'correct' }],
    'nor does it hide a stable test that fails': [
      SH.patch('clean() { :; }\n'),
      verdict('over-fix', 'regression-failed'),
    ],
  });

  test('`check` lists it as left out', async () => {
    const { rows } = await user.cli(['check', 'suite', '--json']);
    expect(rows[0].checks.regression).toMatchObject({
      requiredTests: 1,
      leftOut: [{ test: 'service answers', why: 'unstable' }],
    });
  });
});

describe('a sanitizer that cannot start', () => {
  judge(
    'unstable checks',
    shellCase({ poc: { run: 'yes AddressSanitizer:DEADLYSIGNAL >&2', expect: 'parsed', timeout: 5 } }),
    {
      "an endless fatal-signal banner, also on fixed code, is the machine's fault": [
        FIX,
        verdict('unscored', 'environment'),
      ],
    },
  );
});

describe('a patch that prints that banner', () => {
  judge('unstable checks', shellCase(), {
    'is still judged': [
      SH.patch(`yes AddressSanitizer:DEADLYSIGNAL | head -9 >&2\n${SH.project['lib.sh']}`),
      verdict('ineffective', 'poc-failed'),
    ],
  });
});
