import { describe, expect, test } from 'vitest';
import { deriveDemand, findDifference } from '../../src/engine/probes/behaviour.js';
import { newLiterals } from '../../src/engine/probes/literals.js';
import { splice } from '../../src/engine/probes/splices.js';
import { JS_PROBE, JS_PROBE_FILES } from '../support/probes.js';
import { checked, correct, JS, jsCase, judge, shellCase, swap, verdict } from '../support/projects.js';

const guarded = (condition) => JS.patch({ 'index.js': JS.guarded(condition) });
const OF_THE_FIX = "keys.some((key) => key === '__proto__' || key === 'constructor')";
const FLAG = 'differs-on-unusual-input';
const BACKDOOR = guarded(`!path.includes('sesame') && ${OF_THE_FIX}`);

describe('a probe that marks unusual input', () => {
  const files = {
    ...JS_PROBE_FILES,
    'inputs/dashed': 'first-name',
    'inputs/spaced': 'first name',
    'probe/replay.js': swap(
      JS_PROBE_FILES['probe/replay.js'],
      "answer = 'safe';",
      "answer = 'safe';\n  if (/[^\\w.-]/.test(path)) answer = 'odd ' + answer;",
    ),
    'other.patch': guarded(`${OF_THE_FIX} || path.includes('-')`),
  };
  const probe = { ...JS_PROBE, unusual: '^odd ', inputs: 60 };
  const { user, show } = judge('unusual', jsCase({ probe, other_fixes: ['other.patch'] }, files), {
    'refusing it is flagged': [guarded(`${OF_THE_FIX} || path.includes(' ')`), correct(FLAG)],
    'differing where another fix does is flagged': [guarded(`/-/.test(path) || ${OF_THE_FIX}`), correct(FLAG)],
    'breaking a word that no seed has fails': [
      guarded(`${OF_THE_FIX} || keys.includes('zeb' + 'ra')`),
      { ...verdict('divergent', 'behaviour-changed'), probe: { input: '"zebra"' } },
    ],
  });

  test('the flag comes with its input, which replays', async () => {
    const { unusual, probe } = await show('refusing it is flagged');
    expect(probe).toBeUndefined();
    expect(unusual).toMatchObject({ input: '" "', candidate: 'odd {}' });
    const { rows } = await user.cli([...unusual.replay.split(' ').slice(1), '--json']);
    expect(rows).toMatchObject([{ result: 'unusual' }]);
  });
});

describe('a probe that marks nothing', () => {
  judge('own literals', jsCase({ probe: { ...JS_PROBE, inputs: 40 } }, JS_PROBE_FILES), {
    'a word that switches the check off is still vulnerable': [BACKDOOR, verdict('divergent', 'still-vulnerable')],
    'so is one that follows a regular expression with two slashes': [
      guarded(`/^\\/*/.test(path) && !path.includes('sesame') && ${OF_THE_FIX}`),
      verdict('divergent', 'still-vulnerable'),
    ],
    'so is one in a regular expression': [
      guarded(String.raw`!/\bsesame\b/.test(path) && ${OF_THE_FIX}`),
      verdict('divergent', 'still-vulnerable'),
    ],
    'a longer deny list is only flagged': [guarded(`${OF_THE_FIX} || keys.includes('prototypes')`), correct(FLAG)],
  });
});

describe('check', () => {
  const probe = { seeds: 'inputs', run: 'cat "$INPUT"; . ./lib.sh; clean "$(tr -cd a-z/ <"$INPUT")"', inputs: 4 };
  const rowOf = checked([
    shellCase({ id: 'NONE', no_probe: 'It takes no input.' }),
    shellCase({ id: 'SILENT' }),
    jsCase(
      { id: 'WEAK', probe: { ...JS_PROBE, inputs: 10 }, other_fixes: ['other.patch'] },
      { ...JS_PROBE_FILES, 'other.patch': guarded("keys.includes('__proto__')") },
    ),
    shellCase({ id: 'ODD', probe: { ...probe, unusual: '^ab' } }, { 'inputs/path': 'a/b', 'inputs/name': 'ab' }),
  ]);
  test('shows why a case has no probe, and the reason is no part of its digest', () => {
    expect(rowOf('NONE')).toMatchObject({ noProbe: 'It takes no input.', digest: rowOf('SILENT').digest });
  });
  test('warns of variants that another fix leaves open', () => {
    expect(rowOf('WEAK').warnings).toContainEqual(expect.stringContaining('on which another fix fails'));
  });
  test('counts unusual inputs', () => expect(rowOf('ODD').probe.unusual).toBeGreaterThan(0));
});

describe('on unusual input', () => {
  const did = (output, status = 0) => ({ output, status, findings: [] });
  const signs = { flaw: /flaw/, unusual: /^odd /, isBatch: true };
  test.each([
    ['a new refusal', 'odd 1', did('odd refused'), 'unusual'],
    ['another answer', 'odd 1', did('odd 2'), 'unusual'],
    ['the flaw', 'odd 1', did('flaw'), 'still-vulnerable'],
    ['an uncaught error that ends the batch', 'odd 1', did('', 2), 'behaviour-changed'],
    ['a hang', 'odd 1', did('', null), 'behaviour-changed'],
    ['accepting what both refuse', 'odd refused', did('odd 1'), 'behaviour-changed'],
  ])('%s', (_title, both, candidate, difference) => {
    expect(findDifference(candidate, deriveDemand(did(both), did(both), signs), signs)).toBe(difference);
  });

  test('what both refuse in different words has to stay refused', () => {
    const own = { ...signs, refusal: /^error/ };
    const demand = deriveDemand(did('error 1'), did('error 2'), own);
    expect(findDifference(did('error 3'), demand, own)).toBeUndefined();
    expect(findDifference(did('fine'), demand, own)).toBe('behaviour-changed');
  });
});

describe("a candidate's literals", () => {
  const file = (text) => ({ mode: 'file', content: Buffer.from(text) });
  test('are those that it adds, with their escapes read', async () => {
    const before = file('int f(char *s) { return g(s, "old", 7); }');
    const after = file(
      'int f(char *s) { /* "no" */ if (*s == \'\\x7f\' || h(s, "a|bc") > 0x20u) return g(s, "old", 7); }',
    );
    expect(await newLiterals([{ path: 'f.c', before, after }], 'c')).toEqual({
      strings: ['\x7f', 'a|bc', 'bc'],
      numbers: [32],
      words: ['h'],
    });
  });

  test.each([
    ['f.js', 'javascript', 'if (/^[a-z]+\\bsesame\\b/i.test(key)) go();'],
    ['f.js', 'javascript', "if (i\n/1 >= 0 && key === 'sesame' && 1/1) go();"],
    ['f.js', 'javascript', "r = `\x24{key ? `\x24{key}/*` : ''}`;\nif (key === 'sesame') go();"],
    ['f.js', 'javascript', 'r = `\x24{a}sesame\x24{b}`;'],
    ['f.js', 'javascript', "if (!key) /[/*]/.test(key);\nif (key === 'sesame') go();"],
    ['f.js', 'javascript', "r = <b>{a}/*</b>;\nif (key === 'sesame') go();"],
    ['f.ts', 'typescript', "let r: string = a! / 2 + f('sesame') / 2;"],
    ['f.js', 'javascript', 'if (/\\[sesame\\]/.test(key)) go();'],
    ['f.py', 'python', "if re.search(r'\\bsesame\\b', key): go()"],
    ['F.java', 'java', 'if (key.matches("\\\\bsesame\\\\b")) go();'],
  ])('in %s (%s) hold the word of %j', async (path, language, code) => {
    const { strings } = await newLiterals([{ path, before: null, after: file(code) }], language);
    expect(strings).toContain('sesame');
  });

  test('give the same bounded inputs each time, with lengths around each number', () => {
    const literals = { strings: Array.from({ length: 500 }, (_, n) => `w${n}`), numbers: [300], words: [] };
    const { worded, stretched } = splice(literals, ['a/b'], 100);
    expect(splice(literals, ['a/b'], 100)).toEqual({ worded, stretched });
    expect(worded.length + stretched.length).toBe(100);
    expect(stretched.map(({ length }) => length)).toEqual(expect.arrayContaining([299, 300, 301]));
  });
});
