import { describe, expect, test } from 'vitest';
import { placeFunction } from '../../src/inputs/predictions/place-function.js';
import { extractCode } from '../../src/inputs/predictions/reply.js';

/** `flaw` marks the function that the reference fix changes. */
async function placed(path, language, source, reply, place) {
  const [before, after] = [source, source.replaceAll('flaw', 'mended')].map((text) => ({
    mode: 'file',
    content: Buffer.from(text, 'latin1'),
  }));
  const base = { read: (name) => (name === path ? before : undefined), paths: () => [path] };
  const result = await placeFunction(reply, {
    base,
    language,
    reference: [{ path, before, after }],
    place: place && { file: path, ...place },
  });
  return result.refusal?.reason ?? result.files[path].toString('latin1');
}

test.each([
  [
    'C, with a new helper, CRLF and bytes that are not UTF-8',
    'a.c',
    'c',
    '/* \xe9 */\r\nchar *f(void) {\r\n  flaw;\r\n}\r\nint g(void) {}\r\n',
    'int h(void) {}\nchar *f(void) {\n  h();\n}\n',
    '/* \xe9 */\r\nint h(void) {}\r\nchar *f(void) {\r\n  h();\r\n}\r\nint g(void) {}\r\n',
  ],
  [
    'a Python method that lost its indentation and decorator',
    'a.py',
    'python',
    'class A:\n    def f(self):\n        pass\nclass B:\n    @kept\n    def f(self):\n        flaw\n',
    'def f(self):\n    new\n',
    'class A:\n    def f(self):\n        pass\nclass B:\n    @kept\n    def f(self):\n        new\n',
  ],
  [
    'an indented Python method',
    'a.py',
    'python',
    'class B:\n    @kept\n    def f(self):\n        flaw\n',
    '    def f(self):\n        new',
    'class B:\n    @kept\n    def f(self):\n        new\n',
  ],
  [
    'an assigned JavaScript function',
    'a.js',
    'javascript',
    'res.go = function go(a) { flaw };\nrest;\n',
    'function go(a) { ok }',
    'res.go = function go(a) { ok };\nrest;\n',
  ],
  [
    'a JavaScript method out of its class',
    'a.js',
    'javascript',
    'class A {\n  m(a) { flaw }\n}\n',
    'm(a) { ok }',
    'class A {\n  m(a) { ok }\n}\n',
  ],
  [
    'one of two Java overloads',
    'A.java',
    'java',
    'class A {\n  void f() {}\n  void f(int a) { flaw(); }\n}\n',
    'void f(int a) { ok(); }',
    'class A {\n  void f() {}\n  void f(int a) { ok(); }\n}\n',
  ],
  [
    'two Go functions at once',
    'a.go',
    'go',
    'package a\nfunc (r *T) F() { flaw() }\nvar x int\nfunc G() {}\n',
    'func G() { b() }\n\nfunc (r *T) F() { a() }',
    'package a\nfunc (r *T) F() { a() }\nvar x int\nfunc G() { b() }\n',
  ],
  [
    'a Rust method',
    'a.rs',
    'rust',
    'impl T {\n    pub fn f() { flaw }\n}\n',
    'Here it is:\n```rust\npub fn f() { ok }\n```\nDone.',
    'impl T {\n    pub fn f() { ok }\n}\n',
  ],
  [
    'a function under another name, where only one can be meant',
    'a.c',
    'c',
    'int f(void) { flaw; }\n',
    'int other(void) {}',
    'int other(void) {}\n',
  ],
  [
    'two functions in two fences, each in its last version',
    'a.c',
    'c',
    'int f(void) { flaw; }\nint g(void) { flaw; }\n',
    '```c\nint f(void) { a; }\nint g(void) { draft; }\n```\nand\n```c\nint g(void) { b; }\n```\n',
    'int f(void) { a; }\nint g(void) { b; }\n',
  ],
  [
    'a Python method inside its class, with an import and an example',
    'a.py',
    'python',
    'import os\nclass A:\n    def g(self):\n        pass\nclass B:\n    def f(self):\n        flaw\n    def g(self):\n        pass\n',
    'import os\nimport re\nclass B:\n    ...\n    def f(self):\n        new\n\n    def g(self):\n        too\nB().f()\n',
    'import os\nclass A:\n    def g(self):\n        pass\nimport re\nclass B:\n    def f(self):\n        new\n    def g(self):\n        too\n',
  ],
  [
    'a Java method inside its classes, with an old and a new field',
    'A.java',
    'java',
    'package p;\nclass A {\n  class B {\n    int old;\n    void f() { flaw(); }\n  }\n}\n',
    'package p;\nimport q.R;\nclass A {\n  class B {\n    int old;\n    R r;\n    // ...\n    void f() { ok(); }\n  }\n}',
    'package p;\nimport q.R;\nclass A {\n  class B {\n    int old;\n    R r;\n    void f() { ok(); }\n  }\n}\n',
  ],
  [
    'a JavaScript method inside its class, with a helper',
    'a.js',
    'javascript',
    'export class A {\n  m(a) { flaw }\n  n() {}\n}\n',
    'class A {\n  m(a) { this.h() }\n  h() {}\n}',
    'export class A {\n  m(a) { this.h() }\n  h() {}\n  n() {}\n}\n',
  ],
  [
    'a Rust method inside its impl',
    'a.rs',
    'rust',
    'struct T<A>(A);\nimpl<A> T<A> {\n    #[inline]\n    fn f() { flaw }\n}\n',
    'struct T<A>(A);\nimpl<A> T<A> {\n    #[inline]\n    fn f() { ok }\n}',
    'struct T<A>(A);\nimpl<A> T<A> {\n    #[inline]\n    fn f() { ok }\n}\n',
  ],
  [
    'a C++ method inside its class',
    'a.cpp',
    'cpp',
    'namespace n {\nclass A {\n public:\n  int f() { flaw; }\n};\n}\n',
    'class A {\n public:\n  int f() { ok; }\n};',
    'namespace n {\nclass A {\n public:\n  int f() { ok; }\n};\n}\n',
  ],
  [
    'a function after a new class, which stays whole',
    'a.py',
    'python',
    'def f():\n    flaw\n',
    'class H:\n    def g(self):\n        pass\ndef f():\n    H()\n',
    'class H:\n    def g(self):\n        pass\ndef f():\n    H()\n',
  ],
  ['nothing', 'a.c', 'c', 'int f(void) { flaw; }\n', ' \n', 'no-patch'],
  ['a function where the fix changes none', 'a.c', 'c', 'int flaw;\n', 'int f(void) {}', 'does-not-apply'],
])('places %s', async (_title, path, language, source, reply, expected) => {
  expect(await placed(path, language, source, reply)).toBe(expected);
});

test("a case's own line range or name decides", async () => {
  const source = 'int f(void) { flaw; }\nint g(void)\n{}\nint last;\n';
  expect(await placed('a.c', 'c', source, 'anything', { lines: [2, 3] })).toBe(
    'int f(void) { flaw; }\nanything\nint last;\n',
  );
  expect(await placed('a.c', 'c', source, 'int h(void) {}', { name: 'g' })).toBe(
    'int f(void) { flaw; }\nint h(void) {}\nint last;\n',
  );
});

test('a function is written once, from the last block that has it', async () => {
  const source = 'int f(void) { flaw; }\nint g(void) { flaw; }\n';
  const reply = (...blocks) => blocks.map((code) => `\`\`\`c\n${code}\n\`\`\`\n`).join('Then:\n');
  const count = (text, part) => text.split(part).length - 1;
  const ranged = await placed('a.c', 'c', source, reply(source, 'int f(void) { fixed; }'), { lines: [1, 2] });
  expect(['int f(', 'fixed', 'int g('].map((part) => count(ranged, part))).toEqual([1, 1, 1]);
  const helped = (name) => `int ok(void) {}\nint ${name}(void) { ok(); }`;
  expect(await placed('a.c', 'c', source, reply(helped('f'), helped('g')))).toBe(
    `${helped('f')}\nint g(void) { ok(); }\n`,
  );
});

test('a function may be named as another language names a statement', () => {
  const reply = '```c\nint match(char *s) {}\n```\n```c\nint main(void) { return match(0); }\n```\n';
  expect(extractCode(reply, { names: ['match'] }).code).toBe('int match(char *s) {}');
});

describe('the code in a reply', () => {
  const CODE = 'int f(void) {\n  return 1;\n}';
  const fence = (code, tag = 'c') => `\`\`\`${tag}\n${code}\n\`\`\`\n`;

  test.each([
    ['bare', CODE],
    ['in a fence', `Sure, here is the fix:\n${fence(CODE)}It checks the length.`],
    [
      'after a draft, and before an example',
      `${fence('int f(void) { draft; }')}No.\n${fence(CODE)}${fence('use(1);')}${fence('make check', 'sh')}`,
    ],
    ['after reasoning', `<think>\n${fence('int f(void) { idea; }')}</think>\n${fence(CODE, '')}`],
    ['among sentences', `Here is the fixed function:\n\n${CODE}\n\nThis version checks the length.`],
  ])('%s', (_title, reply) => {
    expect(extractCode(reply, { names: ['f'] })).toEqual({
      code: CODE,
      wasWrapped: reply !== CODE,
      isTruncated: false,
    });
  });

  test.each([
    ['function f(a) { ok }', 'f({}, JSON.parse(evil));'],
    ['exports.f = async (a) => { ok }', 'f(a, () => {\n  done();\n})\ntry {\n} finally {}'],
    ['f(a = g()) { ok }', 'f(a)\nconst { longer } = example'],
    ['def f(a):\n    ok', 'with f(a) as b:\n    print(f({"a": 1}))'],
    ['func (r *T) f() { ok }', 'if f(a) {\n\tlonger(example)\n}'],
    ["fn f<'a>(a: &'a str) {}", 'match f(a) {\n    _ => longer(example),\n}'],
    ['int\nf(a)\n  int a;\n{}', 'int main(void) {\n  if (f(1)) { return 1; }\n}'],
    ['@A("b") void f()\n  throws E {}', 'try {\n  f(new int[] {1}); // longer than the fix\n}'],
    ['API(int) f(int a)\n{}', 'int main(void) {\n  return f(1);\n}'],
    ['__attribute__((cold)) int f() {}', 'int main(void) {\n  return f() + longer_than_the_fix;\n}'],
    ['T::f(int a) const\n{}', 'int f(int a);\nstruct longer { int example; };'],
  ])('%j is not replaced by an example of its use', (fix, example) => {
    expect(extractCode(`${fence(fix)}Usage:\n${fence(example)}`, { names: ['f'] }).code).toBe(fix);
  });

  test("a fence in the function's own text is no wrapping", () => {
    const code = `def f():\n    """\n    ${fence('x = 1', 'py')}    """\n`;
    expect(extractCode(code, { names: ['f'], hasBraces: false }).code).toBe(code);
  });

  test.each(['int f(void) {\n  if (a) {\n  }', '```c\nint f(void) {}\n', '<think>First I will'])(
    '%j is cut off',
    (reply) => {
      expect(extractCode(reply).isTruncated).toBe(true);
    },
  );
});
