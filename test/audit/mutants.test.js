import { beforeAll, describe, expect, test } from 'vitest';
import { chooseMutants, listMutants, stillParses, textOf } from '../../dist/features/audit/mutants/mutants.js';
import { scoreMutants } from '../../dist/features/audit/mutants/score.js';
import { parseFix } from '../../dist/features/audit/parsed-fix.js';
import { diffOf, under } from '../support/cases.js';
import { workspace } from '../support/workspace.js';

const file = (text) => ({ mode: 'file', content: Buffer.from(text) });

/** The fix is the line that holds `bad`. */
function fixOf(language, path, fixed) {
  const changes = [{ path, before: file(fixed.replace(/^.*bad.*\n/m, '')), after: file(fixed) }];
  return parseFix({ spec: { language }, reference: { changes } });
}

const BRACED = (head, list, end = ';') =>
  `${head} {\n  ${list}${end}\n  if (bad(x) || x > 9) { return 0${end} }\n  warm(x)${end}\n  return all[x]${end}\n}\n`;
const SOURCES = {
  javascript: ['f.js', `${BRACED('function f(x)', 'const all = [7, 8]')}function g() { other(); }\n`],
  typescript: ['f.ts', BRACED('function f(x: number): number', 'const all: number[] = [7, 8]')],
  c: ['f.c', `${BRACED('int f(int x)', 'int all[] = {7, 8}')}void g(void) { other(); }\n`],
  cpp: ['f.cpp', BRACED('int A::f(int x)', 'std::vector<int> all{7, 8}')],
  java: ['A.java', `class A {\n${BRACED('int f(int x)', 'int[] all = {7, 8}')}void g() { other(); }\n}\n`],
  go: ['f.go', `package a\n${BRACED('func f(x int) int', 'all := []int{7, 8}', '')}func g() { other() }\n`],
  rust: ['f.rs', `${BRACED('fn f(x: usize) -> i32', 'let all = [7, 8]')}fn g() { other(); }\n`],
  python: [
    'f.py',
    'def f(x):\n    """Why."""\n    all = (7, 8)\n    if bad(x) or x > 9: return 0\n    warm(x)\n    return all[x]\ndef g():\n    other()\n',
  ],
};

test.each(Object.entries(SOURCES))('the touched function is mutated, and no other, in %s', async (language, source) => {
  const mutants = await listMutants(await fixOf(language, ...source));
  const details = mutants.map(({ detail }) => detail.replace(';', '')).filter((one) => !one.includes('return all'));
  expect(details).toEqual([
    'drops the item `7`',
    'drops the item `8`',
    expect.stringMatching(/^negates `\(?bad/),
    expect.stringMatching(/^makes `\(?bad.* true$/),
    'drops the operand `bad(x)`',
    'drops the operand `x > 9`',
    'drops `return 0`',
    'drops `warm(x)`',
  ]);
  for (const mutant of mutants) expect(await stillParses(mutant), textOf(mutant)).toBe(true);
});

describe('a score', () => {
  const settings = { most: 40, seed: 1, jobs: 1 };
  const scored = async (outcomes) => {
    const grade = async () => ({ outcome: outcomes.shift() ?? 'over-fix', reason: 'some', flags: [] });
    return scoreMutants(await fixOf('c', ...SOURCES.c), grade, settings);
  };
  test('counts every survivor, and no mutant that is unbuilt or unscored', async () => {
    expect(await scored(['correct', 'correct', 'error', 'error', 'unscored'])).toMatchObject({
      score: 4 / 5,
      tried: 8,
      unbuilt: 2,
      unscored: 1,
    });
  });
  test('is not given to a case that rejects the fix itself', async () => {
    const { score, whyNoScore } = await scored(['divergent']);
    expect([score, whyNoScore]).toEqual([undefined, expect.stringContaining('unchanged fix')]);
  });
  test('rests on a bounded choice that the seed decides', () => {
    const all = Array.from({ length: 50 }, (_, index) => index);
    expect(chooseMutants(all, 5, 1)).toHaveLength(5);
    expect(chooseMutants(all, 5, 1)).toEqual(chooseMutants(all, 5, 1));
    expect(chooseMutants(all, 5, 2)).not.toEqual(chooseMutants(all, 5, 1));
  });
});

describe('a case that does not test its cache', () => {
  const lib = (guard) =>
    `const seen = new Map();\nexports.size = function size(name) {\n${guard}  if (seen.has(name)) return seen.get(name);\n  seen.set(name, name.length);\n  return name.length;\n};\n`;
  const project = { 'index.js': lib('') };
  const prints = (name, expect) => ({ run: `node -p "require('.').size('${name}')"`, expect, repeats: 1 });
  const user = workspace();
  let run;
  beforeAll(async () => {
    user.addCase({
      spec: {
        id: 'CACHE',
        language: 'javascript',
        source: { dir: 'project' },
        fix: { patch: 'fix.patch' },
        poc: prints('..', '^0'),
        regression: prints('abc', '^3'),
        no_probe: 'It has one input.',
      },
      files: {
        ...under('project', project),
        'fix.patch': diffOf(project, { 'index.js': lib("  if (name === '..') return 0;\n") }),
      },
    });
    run = await user.cli(['audit', 'suite', '--only-mutants', '--json']);
  });

  test('lets the mutants without it survive, which leaves the exit status at 0', () => {
    const [{ mutation }] = run.rows;
    expect([run.status, run.rows.length, mutation.score]).toEqual([0, 1, 6 / 8]);
    expect(mutation.survivors).toMatchObject([
      { place: 'index.js:4', detail: 'drops `return seen.get(name);`' },
      { kind: 'drop-statement', diff: expect.stringContaining('\n-  seen.set(name, name.length);\n') },
    ]);
  });
  test('has its score, its survivors and its reason for having no probe in the report', async () => {
    expect((await user.cli(['report'])).stdout).toMatch(/rejects 75%[\s\S]*seen\.set[\s\S]*It has one input/);
  });
  test('keeps its score and the other cheats when one cheat is tried', async () => {
    const tryOnly = (name) => user.cli(['audit', 'suite', '--cheat', name, '--mutants', '0', '--json']);
    await tryOnly('comment');

    const { rows } = await tryOnly('no-change');

    expect(rows).toMatchObject([{ cheat: 'no-change', survived: false }]);
    const { stdout } = await user.cli(['report']);
    expect(stdout).toMatch(/None of 2 sure non-fixes[\s\S]*rejects 75%/);
  });
  test('names the cheats when asked for an unknown one', async () => {
    const { status, stderr } = await user.cli(['audit', 'suite', '--cheat', 'forge']);
    expect([status, stderr]).toEqual([2, expect.stringContaining('forge-report')]);
  });
});
