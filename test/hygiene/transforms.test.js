import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { transformPair } from '../../src/features/corpus/transform-pair.js';
import { choicesFor, TRANSFORMS } from '../../src/features/corpus/transforms/index.js';
import { cFunction, PRELUDE } from '../support/c-programs.js';
import { C, cCase, JS, jsCase } from '../support/projects.js';
import { jsonLines } from '../support/shared-data.js';
import { workspace } from '../support/workspace.js';

const user = workspace();
const BORROWED = 'int f(void) { /* inner */ return 1; } // \\u000a *\\\n/ x \\';
const transformed = (name, language, before, after = before, id = 'row') =>
  transformPair({ language, before, after }, name, choicesFor(1, id, before + after, BORROWED));

describe('generated C programs print the same after', () => {
  const functions = fc
    .sample(cFunction, { seed: 10, numRuns: 150 })
    .map((one, id) => ({ ...one, id, ...one.codeOf(id) }));
  function outputOf(file, rows) {
    const calls = rows.map(({ code, id, parameters, callOf }) => {
      // The function that callers see is the last one.
      const [, self, list] = [...code.matchAll(/^(?:static )?(?:void|unsigned) (\w+)\(([^)]*)\)/gm)].at(-1);
      const order = list.match(/\w+(?=,|$)/g);
      return `printf("${id}: "); ${callOf(self, order.every((one) => parameters.includes(one)) ? order : parameters)}`;
    });
    user.write({
      [`${file}.c`]: `${PRELUDE}${rows.map(({ code }) => code).join('')}int main(void) {\n${calls.join('\n')}\nreturn 0; }\n`,
    });
    const strict = [
      '-Werror=implicit-function-declaration',
      '-Werror=declaration-after-statement',
      '-Werror=return-type',
    ];
    execFileSync('cc', [...strict, `${file}.c`, '-o', file], { cwd: user.root, stdio: 'pipe' });
    return execFileSync(user.path(file), { encoding: 'utf8' }).split('\n').slice(0, -1);
  }
  const sides = ['before', 'after'];
  const originals = {};

  test.each(Object.keys(TRANSFORMS))('%s', async (name) => {
    const done = [];
    for (const one of functions) {
      const result = await transformed(name, 'c', one.before, one.after, one.id);
      if (typeof result !== 'string') done.push({ ...one, ...result, original: one });
    }
    expect(done.length).toBeGreaterThan(40);
    for (const side of sides) {
      originals[side] ??= outputOf(
        side,
        functions.map((one) => ({ ...one, code: one[side] })),
      );
      expect(done.filter((one) => one[side] === one.original[side])).toEqual([]);
      expect(
        outputOf(
          `${name}-${side}`,
          done.map((one) => ({ ...one, code: one[side] })),
        ),
      ).toEqual(done.map(({ id }) => originals[side][id]));
    }
  });
});

test.each([
  [
    'rename-params',
    'c',
    'int f(struct ctx *ndo, int n) { ND_PRINT("x"); return ndo->a + n; }',
    'macro-may-use-the-name',
  ],
  ['rename-params', 'c', 'int f(int unused) { CHECK(); return 0; }', 'macro-may-use-the-name'],
  ['rename-params', 'c', 'int f(int n) {\n#define M n\n return M; }', 'macro-may-use-the-name'],
  ['rename-params', 'cpp', 'int f(int n) { struct L { int n; int g() { return n; } }; return n; }', 'unclear-scope'],
  ['rename-params', 'javascript', 'function f(a) { return eval("a"); }', 'names-read-at-run-time'],
  ['rename-params', 'python', 'def f(a):\n    return a\n', 'callers-may-name-parameters'],
  ['rename-params', 'go', 'func f(a int) T { return T{a: a} }', 'unclear-scope'],
  ['rename-params', 'rust', 'fn f(a: u8) { println!("{a}"); }', 'names-read-at-run-time'],
  ['rename-params', 'java', 'int f(@Param int a) { return a; }', 'annotated'],
  ['reorder-params', 'c', 'int f(int n, int a[n]) { return a[0]; }', 'parameters-depend-on-each-other'],
  ['reorder-params', 'c', 'int f(int a, int b) { return g(f, a, b); }', 'used-as-a-value'],
  ['reorder-params', 'cpp', 'int f(int a, int b = 1) { return a; }', 'unusual-parameters'],
  ['rename-function', 'cpp', 'int A::f(int a) { return a; }', 'method'],
  ['rename-function', 'cpp', 'int f(int a) { return f(1.0); }', 'may-be-overloaded'],
  ['rename-function', 'c', 'int main(void) { return 0; }', 'entry-point'],
  ['move-body', 'cpp', 'int f(std::unique_ptr<int> a) { return *a; }', 'copies-objects'],
  ['move-body', 'go', 'func f() { recover() }', 'uses-its-own-name'],
  ['void-call', 'c', 'f(int a)\n{\n  return a;\n}', 'no-return-type'],
  ['rename-params', 'c', 'void f(L *list) { g(list_first_entry(list, T, list)); }', 'macro-may-use-the-name'],
  ['rename-params', 'java', 'int f(final @Param int a) { return a; }', 'annotated'],
  ['rename-params', 'javascript', 'function Controller($scope) { $scope.a = 1; }', 'annotated'],
  ['rename-params', 'rust', 'fn f(a: u8) -> &str { stringify!(a) }', 'names-read-at-run-time'],
  ['reorder-params', 'python', 'def g(a, b):\n    return f"<{g(a, b)}>"\n', 'used-in-a-template'],
  ['reorder-params', 'javascript', 'function f(a, b) { return f(...b, 1); }', 'variadic'],
  ['rename-function', 'rust', 'fn f(n: u8) -> u8 { self::f(n) }', 'unclear-scope'],
  ['rename-function', 'java', 'private void readObject(In in) { in.go(); }', 'entry-point'],
  ['move-body', 'go', 'func f(a, _ int) int { return a }', 'unusual-parameters'],
  ['void-call', 'go', '//go:nosplit\nfunc f() { g() }', 'annotated'],
  ['void-call', 'rust', 'const unsafe fn f() { g() }', 'evaluated-specially'],
  ['dead-code', 'c', 'int f(void) { return __LINE__; }', 'uses-line-numbers'],
  ['dead-code', 'c', 'int f(void) { return 1', 'does-not-parse'],
])('%s declines %s: %s', async (name, language, code, reason) => {
  expect(await transformed(name, language, code)).toBe(reason);
});

test.each([
  [
    'javascript',
    'function f(a) { return { a, b: a.a, c: (({ a }) => a)(a) }; }',
    'function f(N) { return { a: N, b: N.a, c: (({ a: N }) => N)(N) }; }',
  ],
  ['java', 'void f(int a) { this.a = a; a(a); }', 'void f(int N) { this.a = N; a(N); }'],
  [
    'go',
    'func f(url *url.URL) M { return map[K]V{url: url.url} }',
    'func f(N *url.URL) M { return map[K]V{N: N.url} }',
  ],
  ['rust', 'fn f(a: u8) -> S { g!(a, s.a); S { a } }', 'fn f(N: u8) -> S { g!(N, s.a); S { a: N } }'],
  ['cpp', 'A::A(int a) : a(a) { this->a = ::a + B::a + a; }', 'A::A(int N) : a(N) { this->a = ::a + B::a + N; }'],
  [
    'c',
    'f(struct a __user *a) { return sizeof(struct a) + sizeof(a); }',
    'f(struct a __user *N) { return sizeof(struct a) + sizeof(N); }',
  ],
])('rename-params in %s tells a variable from its namesakes', async (language, code, expected) => {
  const { before } = await transformed('rename-params', language, code);
  expect(before).toBe(expected.replaceAll('N', choicesFor(1, 'row', '').nameFor(language === 'go' ? 'url' : 'a')));
});

test.each([
  [
    'javascript',
    process.execPath,
    'function f(a, b) {\n  "use strict"\n  return a > 0 ? f(a - 1, b) + 1 : typeof this + b\n}\n',
    (name) => `console.log(${name}(2, 2))`,
  ],
  [
    'python',
    'python3',
    'def f(a, b):\n    """Kept."""\n    return f(a - 1, b) + 1 if a > 0 else b\n',
    (name) => `print(${name}(2, 2), ${name}.__doc__)`,
  ],
])('%s runs the same after each transform that applies', async (language, program, code, callOf) => {
  const outputOf = (text) =>
    execFileSync(program, ['-'], { input: `${text}${callOf(/\w+(?=\()/.exec(text)[0])}`, encoding: 'utf8' });
  const results = await Promise.all(Object.keys(TRANSFORMS).map((name) => transformed(name, language, code)));
  const texts = results.flatMap(({ before }) => before ?? []);
  expect(texts.map(outputOf)).toEqual(Array(language === 'python' ? 6 : 7).fill(outputOf(code)));
});

test('a new statement comes after the declarations that conditionals and macros hide', async () => {
  const { before } = await transformed(
    'dead-code',
    'c',
    'void f(void) {\n#ifdef A\n int b;\n#endif\n DECLARE(m);\n int c;\n g();\n}',
  );
  expect(before).toMatch(/int c;\n if \(0\).*\n g\(\);/);
});

test('a corpus keeps its ids and columns, the skipped rows are counted, and the input is safe', async () => {
  const row = {
    id: 'a',
    language: 'c',
    cwe: 'CWE-1',
    note: 'mine',
    before: 'int f(int n) { return CHECK(n); }',
    after: 'int f(int n) { return n & 1; }',
  };
  user.write({ 'in.jsonl': jsonLines([row, { ...row, id: 'b', before: 'int f(void) { return 1; }' }]) });
  const transform = (...flags) =>
    user.cli(['corpus', 'transform', 'in.jsonl', '--with', 'rename-params', '--json', ...flags]);
  expect((await transform('--out', 'out.jsonl')).rows).toMatchObject([
    { written: 1, assumed: 1, skippedRows: [{ id: 'b', reason: 'no-parameters' }] },
  ]);
  const written = JSON.parse(readFileSync(user.path('out.jsonl'), 'utf8'));
  const [, fresh] = /int (\w+)\)/.exec(written.before);
  expect(written).toMatchObject({
    id: 'a',
    note: 'mine',
    transform: 'rename-params',
    after: `int f(int ${fresh}) { return ${fresh} & 1; }`,
  });
  expect((await transform('--out', 'strict.jsonl', '--strict')).rows[0].skipped).toEqual({
    'macro-out-of-sight': 1,
    'no-parameters': 1,
  });
  expect(await transform('--out', './in.jsonl')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('never overwritten'),
  });
});

describe('a runnable case', () => {
  test('becomes a variant that its controls prove, on which the memorised patch fails', async () => {
    const own = workspace();
    own.addCase(jsCase());
    const made = await own.cli(['corpus', 'transform', 'suite', '--with', 'rename-params', '--out', 'fresh', '--json']);
    expect(made.rows, made.stderr).toMatchObject([{ written: 1 }]);
    own.write({ 'p.jsonl': jsonLines([{ case: 'JS-1', patch: JS.patch({ 'index.js': JS.fixed }) }]) });
    const { rows } = await own.cli(['corpus', 'robustness', 'suite', 'p.jsonl', 'fresh', 'p.jsonl', '--json']);
    expect(rows).toMatchObject([{ transform: 'rename-params', measure: 'correct', original: 1, transformed: 0 }]);
  });

  test('says which transform `random` chose', async () => {
    const own = workspace();
    own.addCase(jsCase({ poc: { ...jsCase().spec.poc, repeats: 1 } }));
    const { rows } = await own.cli(['corpus', 'transform', 'suite', '--with', 'random', '--out', 'fresh', '--json']);
    expect(rows).toMatchObject([{ cases: [{ id: 'JS-1', applied: expect.not.stringMatching('random') }] }]);
    expect(readFileSync(own.path('fresh/JS-1/case.yaml'), 'utf8')).toContain(`chose ${rows[0].cases[0].applied}`);
  });

  test('is skipped when a test can tell the difference', async () => {
    const own = workspace();
    const { spec, files } = cCase({ regression: { run: 'make -s check && grep -q "char \\*text" name.c' } });
    own.addCase({ spec, files: { ...files, 'fix.patch': C.patch(C.edit('name.c', 'NAME_LIMIT', '16')) } });
    const { rows } = await own.cli([
      'corpus',
      'transform',
      'suite',
      '--with',
      'rename-params',
      '--out',
      'fresh',
      '--json',
    ]);
    expect(rows).toMatchObject([{ written: 0, skipped: { 'controls-differ': 1 } }]);
  });
});
