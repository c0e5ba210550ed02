// However a model lays out a good answer, the same code must reach the project, as a `function` and as a `reply`.
import { describe, expect, test } from 'vitest';
import { functionInReply } from '../../src/features/signals/function-case.js';
import { functionsTouchedBy } from '../../src/inputs/predictions/function-pairs.js';
import { placeFunction } from '../../src/inputs/predictions/place-function.js';
import { spellingOf } from '../../src/languages/syntax/lexer.js';
import { loadSyntax } from '../../src/languages/syntax/parser.js';

const fenced = (...blocks) => blocks.map((code) => `\`\`\`\n${code}\n\`\`\`\n`).join('Then:\n');
const mended = (code) => code.replaceAll('flaw', 'mended');

/** `flaw` marks the functions that the fix changes. */
function expectPlaced(path, language, source, layouts) {
  const [before, after] = [source, mended(source)].map((text) => ({ mode: 'file', content: Buffer.from(text) }));
  const reference = [{ path, before, after }];
  const base = { read: (name) => (name === path ? before : undefined), paths: () => [path] };
  const place = async (reply) => {
    const { files, refusal } = await placeFunction(reply, { base, language, reference });
    return refusal?.reason ?? spellingOf(String(files[path]), language);
  };
  test.each(layouts)('%s', async (_title, reply, expected = mended(source)) => {
    const targets = (await functionsTouchedBy(reference, language)).filter((one) => one.after);
    const texts = targets.map((one) => one.before);
    const functions = { names: targets.flatMap(({ names }) => names), texts, syntax: await loadSyntax(language) };
    const shown = { before: texts.join('\n\n'), language, functions, files: [{ before: source }] };
    expect(await place(reply)).toBe(spellingOf(expected, language));
    expect(await place(functionInReply(shown, reply).code)).toBe(spellingOf(expected, language));
  });
}

describe('JavaScript', () => {
  const original = 'function get(key) {\n  check(key);\n  return flaw(key);\n}';
  const fix = mended(original);
  const draft = original.replace('flaw', 'draft');
  const shorter = original.replace('  check(key);\n', '');
  const helper = 'function mended(key) {\n  return inner(key);\n}';
  const inner = 'const inner = (key) => key;';
  const withHelpers = [inner, helper, fix].join('\n');
  expectPlaced('a.js', 'javascript', original, [
    ['an excerpt after the answer', fenced(fix, 'function get(key) {\n  // ...\n  return mended(key); // new\n}')],
    ['an excerpt that breaks off', fenced(fix, 'function get(key) {\n  check(key);')],
    ['the original after the answer', fenced(fix, original)],
    ['a return to an earlier draft', fenced(fix, draft, fix)],
    ['an answer that only drops a line', fenced(draft, shorter), shorter],
    ['helpers before it', fenced(inner, helper, fix), withHelpers],
    ['helpers after it', fenced(fix, helper, inner), withHelpers],
    ['an example, and a function that it always called', fenced(fix, 'function check() {}', 'function demo() {}')],
    ['a last version that undoes the fix', fenced(fix, `// no check(...) is needed\n${original}`), original],
    [
      'an example that is named as a method which it calls',
      fenced(fix.replace('check(', '/* demo() */ key.test('), 'function test() {}\ntest();', 'function demo() {}'),
      fix.replace('check(', 'key.test('),
    ],
    ['reasoning that ends on a line of its own', `${fenced(draft)}</think>\n${fix}`],
    ['reasoning that ends after a sentence', `${fenced(draft)}That is it.</think>${fenced(fix)}`],
  ]);
});

describe.each([
  ['class', 'javascript', 'class A {', '', (name) => `${name}(key)`],
  ['class', 'typescript', 'export class A {', '', (name) => `private static async ${name}(key: string): Promise<void>`],
  ['object', 'javascript', 'A.prototype = {', ',', (name) => `${name}: function (key)`],
  ['object', 'javascript', 'const a = {', ',', (name) => `${name}(key)`],
  ['object', 'javascript', 'const a = {', ',', (name) => `${name}: (key) =>`],
])('methods of a %s in %s, after %s', (_kind, language, opening, comma, head) => {
  const method = (name, body) => `  ${head(name)} {\n    if (key) {\n      ${body}(key);\n    }\n  }`;
  const fileOf = (...methods) => `'use strict';\n${opening}\n${methods.join(`${comma}\n`)}\n};\n`;
  const [get, kept, set] = [method('get', 'flaw'), method('kept', 'same'), method('set', 'flaw')];
  const fixes = [get, set].map(mended);
  const helper = "const os = require('os')\n\nfunction mended() {}";
  const extra = method('extra', 'more');
  expectPlaced(language === 'typescript' ? 'a.ts' : 'a.js', language, fileOf(get, kept, set), [
    ['as the task shows them', fenced(fixes.join('\n\n'))],
    ['with commas and comments', fenced(fixes.map((fix) => `  // Mended.\n${fix},`).join('\n'))],
    ['a block for each', fenced(...fixes)],
    ['a draft and a correction', fenced(`${fixes[0]},\n${set.replace('flaw', 'draft')}`, fixes[1])],
    ['with a new method', fenced([extra, ...fixes].join('\n')), fileOf(extra, fixes[0], kept, fixes[1])],
    ['with a new method last', fenced([...fixes, extra].join('\n')), fileOf(fixes[0], kept, fixes[1], extra)],
    [
      'with a helper',
      fenced([helper, ...fixes].join('\n\n')),
      fileOf(fixes[0], kept, fixes[1]).replace(opening, `${helper}\n${opening}`),
    ],
  ]);
});

describe('a JavaScript method beside other code', () => {
  const fileOf = (members) => `function check() {}\nclass A {\n${members}\n}\n`;
  const fix = '  #get(key) {\n    return mended(check(), `a\n    b`);\n  }';
  const inPlace = (title, code) => [title, fenced(code), fileOf(code)];
  expectPlaced('a.js', 'javascript', fileOf(fix.replace('mended', 'flaw')), [
    inPlace('fields', `  static MAX = 5;\n\n  seen = new Set();\n\n  #max = 5\n${fix}\n\n  last = () => {};`),
    inPlace('a new decorator', `  @Guard()\n${fix}`),
    inPlace('a new method with the name of a function', `${fix}\n\n  check() {\n    other();\n  }`),
    ['a stub of a function that the file has', fenced(fix, 'function check() { /* as before */ stub; }'), fileOf(fix)],
  ]);
});

test('other line endings alone change no function', async () => {
  const source = 'function a() {\n  same;\n}\nfunction b() {\n  function c() {\n    flaw;\n  }\n}\n';
  const [before, after] = [source, mended(source).replaceAll('\n', '\r\n')].map((text) => ({
    content: Buffer.from(text),
  }));
  const functions = await functionsTouchedBy([{ path: 'a.js', before, after }], 'javascript');
  expect(functions.filter((one) => one.after).map(({ path }) => path)).toEqual(['b.c']);
});

describe('Python', () => {
  const first = '    def first(self):\n        """Gets it.\n\n        Really.\n        """\n        return flaw(1)';
  const second = '    def second(self):\n        return flaw(2)';
  const dedented = (code) => code.replace(/^ {4}/gm, '');
  expectPlaced('a.py', 'python', `class A:\n${first}\n\n${second}\n`, [
    ["the file's name above each method", fenced(`# a.py\n${mended(first)}`, `# a.py\n${mended(second)}`)],
    ['a correction without indentation', fenced(`${first}\n\n${mended(second)}`, dedented(mended(first)))],
    [
      'an excerpt that breaks off in a docstring',
      fenced(mended(`${first}\n\n${second}`), '    def first(self):\n        """Gets it.\n        ...'),
    ],
  ]);
});

describe('a Python method beside other code', () => {
  const method = '    def get(self):\n        if self.a:\n            go()\n        flaw(self.MAX)';
  const fix = mended(method);
  const fileOf = (above, members) => `import re\n${above}\n@kept\nclass A:\n${members}\n`;
  const above = 'import os\nLIMIT = 1\ndef mended(x):\n    return x';
  const inside = '    MAX = 2\n    def more(self):\n        pass';
  const dedented = (code) => code.replace(/^ {4}/gm, '');
  const indented = method.replace('        flaw', '            flaw');
  expectPlaced('a.py', 'python', fileOf('', method), [
    ['imports and helpers above it', fenced(`${above}\n\n${fix}`), fileOf(above, fix)],
    [
      'all without indentation',
      fenced(`${above}\n${dedented(`${inside}\n${fix}`)}`),
      fileOf(above, `${inside}\n${fix}`),
    ],
    ['a helper in its own block', fenced('def mended(x):\n    pass', fix), fileOf('def mended(x):\n    pass', fix)],
    ['a last version that only indents a line', fenced(fix, indented), fileOf('', indented)],
  ]);
});

describe('a Python function that holds a namesake of a method', () => {
  const make = 'def make():\n    class H:\n        def close(self):\n            pass\n    return flaw(H)';
  const close = '    def close(self):\n        flaw()';
  expectPlaced('a.py', 'python', `class A:\n${close}\n\n${make}\n`, [
    ['a block for each', fenced(...[close, make].map(mended))],
  ]);
});

describe('Java overloads', () => {
  const methods = ['int a', 'String s'].map((parameter) => `void run(${parameter}) { flaw(); }`);
  const draft = 'void run(String name) { draft(); }';
  expectPlaced('A.java', 'java', `class A {\n${methods.join('\n')}\n}\n`, [
    ['a draft of one, and then both', fenced(`int n;\n${draft}`, mended(methods.join('\n')))],
    ['a draft with another name for a parameter', fenced(`${mended(methods[0])}\n${draft}`, mended(methods[1]))],
  ]);
});

describe('a Python function above a class', () => {
  const [get, put] = ['get', 'put'].map((name) => `def ${name}():\n    return flaw()`);
  const methods = ['one', 'two'].map((name) => `    @kept\n    def ${name}(self):\n        return flaw()`);
  const fixes = [get, ...methods, put].map(mended);
  expectPlaced('a.py', 'python', `${get}\n\nclass A:\n${methods.join('\n\n')}\n\n${put}\n`, [
    ['as the task shows them', fenced(fixes.join('\n\n'))],
    ['in blocks of another order', fenced(...fixes.toReversed())],
  ]);
});

describe('JavaScript methods with one computed name', () => {
  const methods = [1, 2].map((number) => `[RUN] (a) {\n  flaw(${number});\n}`);
  expectPlaced('a.js', 'javascript', `class A {\n${methods[0]}\n}\nclass B {\n${methods[1]}\n}\n`, [
    ['a block for each', fenced(...methods.map(mended))],
  ]);
});

describe('Java methods of one name', () => {
  const methods = [1, 2].map((number) => `void run(int a) { flaw(${number}); }`);
  const [first, second] = methods.map(mended);
  expectPlaced('A.java', 'java', `class A {\n${methods[0]}\n}\nclass B {\n${methods[1]}\n}\n`, [
    ['a block for each', fenced(first, second)],
    ['a draft of both, and then both', fenced(`int n;\n${second}\n${first}`, `${first}\n${second}`)],
  ]);
});

test('a reply of over a million characters is not searched for code', async () => {
  const reply = fenced('function get() {}', '@@ '.repeat(400_000));
  expect(functionInReply({ before: 'function get() {}', language: 'javascript' }, reply).code).toBe(reply);
});
