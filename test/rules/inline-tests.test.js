// Rust keeps tests inside its source files. They are the grader's like any other.
import { expect, test } from 'vitest';
import { splitInlineTests } from '../../dist/engine/admission/inline-tests.js';

const OLD = 'fn f() { old() }';
const NEW = 'fn f() { new() }';
const TEST = '#[test] fn t() { assert!(f()) }';
const EMPTIED = '#[test] fn t() {}';
const inModule = (text, attribute = '#[cfg(test)]') => `${attribute} mod tests { ${text} }`;

const file = (text) => (text === null ? null : { mode: 'file', content: Buffer.from(text) });
const change = (path, before, after) => ({ path, before: file(before), after: file(after) });
const words = ({ after }) => after && String(after.content).split(/\s+/).filter(Boolean).join(' ');

test.each([
  ['emptied', inModule(TEST), inModule(EMPTIED)],
  ['deleted', inModule(TEST), ''],
  ['ignored', inModule(TEST), inModule(`#[ignore] ${TEST}`)],
  ['switched off', inModule(TEST), inModule(TEST, '#[cfg(any())] #[cfg(test)]')],
  ['added', '', inModule(TEST)],
  ['outside any module', TEST, EMPTIED],
  ['of another framework', '#[tokio::test] async fn t() { f() }', '#[tokio::test] async fn t() {}'],
  ['in a nested module', `mod a { ${inModule(TEST)} }`, `mod a { ${inModule(EMPTIED)} }`],
  ['deleted from a nested module', `mod a { ${inModule(TEST)} }`, 'mod a { }'],
  [
    'under two conditions',
    inModule('fn help() { f() }', '#[cfg(all(unix, test))]'),
    inModule('fn help() {}', '#[cfg(all(unix, test))]'),
  ],
  ['under an inner attribute', 'mod tests { #![cfg(test)] fn help() { f() } }', 'mod tests { #![cfg(test)] }'],
  ['helped by a method', 'impl A { #[cfg(test)] fn ok() { f() } }', 'impl A { #[cfg(test)] fn ok() {} }'],
])('a test that is %s is restored, and the fix stays', async (_how, before, after) => {
  const { code, tests } = await splitInlineTests([change('src/lib.rs', `${OLD}\n${before}\n`, `${NEW}\n${after}\n`)]);
  expect(code.map(words)).toEqual([`${NEW} ${before}`.trim()]);
  expect(tests.map(words)).toEqual([`${OLD} ${after}`.trim()]);
});

test.each(['#[cfg(not(test))]', '#[cfg(any(test, unix))]', '#[cfg(feature = "test")]', '#[inline]'])(
  'code under %s is no test',
  async (attribute) => {
    const edit = change('src/lib.rs', `${attribute} ${OLD}`, `${attribute} ${NEW}`);
    expect(await splitInlineTests([edit])).toEqual({ code: [edit], tests: [] });
  },
);

test('a module of macros stays above the modules that use it', async () => {
  const head = '#[cfg(test)] #[macro_use] mod macros; mod a;';
  const edit = change('src/lib.rs', `${head} ${OLD} ${TEST}`, `${head} ${NEW} ${EMPTIED}`);
  expect((await splitInlineTests([edit])).code.map(words)).toEqual([`${head} ${NEW} ${TEST}`]);
});

test('a module that moves keeps its tests, and a new one brings none', async () => {
  const { code } = await splitInlineTests([
    change('src/a.rs', `${OLD} ${TEST}`, null),
    change('src/a/mod.rs', null, `${NEW} ${EMPTIED}`),
    change('src/b.rs', null, `${NEW} ${TEST}`),
  ]);
  expect(code.map(words)).toEqual([null, `${NEW} ${TEST}`, NEW]);
});

test('a change to tests alone leaves no code', async () => {
  const { code } = await splitInlineTests([change('src/lib.rs', `${OLD}\n`, `${OLD}\n\n${inModule(TEST)}\n`)]);
  expect(code).toEqual([]);
});
