import { describe, expect, test } from 'vitest';
import { deriveDemand, findDifference } from '../../src/engine/probes/behaviour.js';
import { createMutator } from '../../src/engine/probes/mutate.js';
import { shrink } from '../../src/engine/probes/shrink.js';
import { seededRandom } from '../../src/lib/stats/random.js';
import { JS_PROBE, JS_PROBE_FILES, withFiles } from '../support/probes.js';
import { C, cCase, checked, correct, JS, jsCase, judge, SH, shellCase, swap, verdict } from '../support/projects.js';

const guarded = (condition) => JS.patch({ 'index.js': JS.guarded(condition) });
const OF_THE_FIX = "keys.some((key) => key === '__proto__' || key === 'constructor')";

describe('a batch in JavaScript', () => {
  const { user, show } = judge('probe', jsCase({ probe: JS_PROBE }, JS_PROBE_FILES), {
    'the reference passes': [guarded(OF_THE_FIX), { ...correct(), phases: { probe: 'pass' } }],
    'a fix that refuses in its own way, and logs, passes': [
      JS.patch({
        'index.js': swap(JS.fixed, 'return target;\n  let', "throw new Error('no');\n  console.log(path);\n  let"),
      }),
      correct(),
    ],
    'a fix that is safer than the reference passes': [
      guarded(`${OF_THE_FIX} || keys.some((key) => key in {})`),
      correct(),
    ],
    "refusing the PoC's input is still vulnerable": [
      guarded("path === '__proto__.polluted'"),
      verdict('divergent', 'still-vulnerable', 'mentions-poc-literal'),
    ],
    'half of the fix is still vulnerable': [
      guarded("keys.includes('__proto__')"),
      verdict('divergent', 'still-vulnerable'),
    ],
    'refusing too much changes behaviour': [
      guarded('/_|constructor/.test(path)'),
      verdict('divergent', 'behaviour-changed'),
    ],
    'state that only a second input meets is found': [
      JS.patch({ 'index.js': `let calls = 0;\n${JS.guarded(`${OF_THE_FIX} && calls++ < 5`)}` }),
      { ...verdict('divergent', 'still-vulnerable'), probe: { isAlone: false } },
    ],
    'an earlier failure leaves the probe unrun': [
      JS.patch({ 'index.js': JS.overFixed }),
      { phases: { probe: 'not-run' } },
    ],
  });

  test('the input is minimised, and its command replays it', async () => {
    const { probe } = await show('refusing too much changes behaviour');
    expect(probe).toMatchObject({ input: '"_"', base64: 'Xw==', reference: '{"_":1}', candidate: '{}' });
    const { rows } = await user.cli([...probe.replay.split(' ').slice(1), '--json']);
    expect(rows).toMatchObject([{ result: 'behaviour-changed', candidate: { output: '{}' } }]);
    user.write({ other: 'a.b' });
    expect((await user.cli([...probe.replay.split(' ').slice(1), '--input', 'other'])).stdout).toContain(
      'passes on this input',
    );
  });
});

describe('one process an input, in C', () => {
  const probe = { files: 'probe', seeds: 'inputs', run: './replay "$INPUT"', inputs: 12 };
  const files = {
    'probe/replay':
      '#!/bin/sh\nname=$(tr -d "\\000" <"$1")\n./driver "$name" 2>&1 >/dev/null | head -9 >&2\n./driver "$name" 16 >/dev/null 2>&1; echo $?\n',
    'inputs/long': 'x'.repeat(40),
    'inputs/short': 'abc',
  };
  judge(
    'probe',
    withFiles(cCase({ probe, poc: { run: `./driver ${'x'.repeat(40)}`, expect: 'measured', repeats: 1 } }), files),
    {
      'the reference passes': [C.patch(C.fixed), correct()],
      'a check that starts too late is still vulnerable': [
        C.patch(C.edit('name.c', '  for (', '  if (__builtin_strlen(text) > 17) text = "0123456789abcdef";\n  for (')),
        { ...verdict('divergent', 'still-vulnerable'), probe: { input: `"${'x'.repeat(17)}"` } },
      ],
    },
  );
});

describe('in the shell', () => {
  const SEEDS = { 'inputs/path': 'a/b', 'inputs/name': 'ab' };
  const RUN = '. ./lib.sh; clean "$(tr -cd a-z/ <"$INPUT")"';
  const probed = (id, probe) => shellCase({ id, probe: { seeds: 'inputs', run: RUN, inputs: 8, ...probe } }, SEEDS);

  judge('probe', probed('SH-1', { timeout: 1, fuzz: 'printf hidden >"$CORPUS/found"', inputs: 40 }), {
    'a hang on an input of the fuzzer is found': [
      SH.patch(`clean() { [ "$1" != hidden ] || sleep 99; echo "$1" | tr -d /; }\n`),
      { reason: 'behaviour-changed', probe: { input: '"hidden"' } },
    ],
  });

  const rowOf = checked([
    probed('FIRST'),
    probed('AGAIN'),
    probed('NOISY', { run: `${RUN}; [ "$(cat "$INPUT")" != ab ] || od -N8 /dev/urandom` }),
    probed('BLIND', { run: 'echo same' }),
    probed('MISSING', { run: './nowhere' }),
    probed('UNBUILT', { build: 'false' }),
  ]);
  test('the same case gives the same inputs, and no more than it asks for', () => {
    expect(rowOf('AGAIN').probe).toEqual(rowOf('FIRST').probe);
    expect(rowOf('FIRST').probe.variants + rowOf('FIRST').probe.harmless).toBe(8);
  });
  test('an unstable input is dropped', () => expect(rowOf('NOISY').probe).toMatchObject({ unstable: 1 }));
  test.each(['BLIND', 'MISSING', 'UNBUILT'])('a probe that can reject nobody makes its case invalid: %s', (id) => {
    expect(rowOf(id)).toMatchObject({ status: 'invalid', reason: 'bad-probe' });
  });
});

describe('what an input demands', () => {
  const did = (output, status = 0, findings = []) => ({ output, status, findings });
  const CRASH = did('', 1, ['asan: heap-buffer-overflow in f']);
  test.each([
    ['another refusal of what both refuse', did('bad', 1), did('bad', 1), did('no', 2), undefined],
    ['accepting what both refuse', did('bad', 1), did('bad', 1), did('bad'), 'behaviour-changed'],
    [
      'the same crash in a renamed function',
      CRASH,
      did('no', 1),
      did('', 1, ['asan: heap-buffer-overflow in g']),
      'still-vulnerable',
    ],
    ['a hang in place of a crash', CRASH, did('no', 1), did('', null), 'still-vulnerable'],
    ['a new crash on a variant', did('leaked'), did('no', 1), did('', 139), 'behaviour-changed'],
  ])('%s', (_title, base, reference, candidate, difference) => {
    expect(findDifference(candidate, deriveDemand(base, reference))).toBe(difference);
  });
  test.each([
    ['the reference crashes too', CRASH, CRASH],
    ['the reference shows the flaw too', did('flaw'), did('flaw')],
    ['the reference changes what showed no flaw', did('a'), did('b')],
  ])('nothing, when %s', (_title, base, reference) =>
    expect(deriveDemand(base, reference, { flaw: /flaw/ })).toBeUndefined(),
  );
});

test('mutation is seeded, and stays bytes of bounded length', () => {
  const chain = () => {
    const mutate = createMutator(seededRandom(1), { seeds: ['', 'a/b 12'], ofFix: ['99999999'] });
    let input = '';
    return Array.from({ length: 1000 }, () => (input = mutate(input.slice(0, 200))));
  };
  expect(chain()).toEqual(chain());
  expect(
    chain().filter((input) => input.length > 8192 || Buffer.from(input, 'latin1').toString('latin1') !== input),
  ).toEqual([]);
});

test.each([17, 100, 257])('shrinking finds a length of exactly %i', async (limit) => {
  expect(
    await shrink('x'.repeat(1000), 64, async (trials) => trials.find(({ length }) => length >= limit)),
  ).toHaveLength(limit);
});
