import { expect, test } from 'vitest';
import { tokenize } from '../../src/languages/syntax/lexer.js';

const textsOf = (code, kind) =>
  tokenize(code, 'javascript').flatMap((token) => (token.kind === kind ? token.text : []));

test.each([String.raw`/^\/*/`, String.raw`/https?:\/\//i`, '/[\'"`]/g', '/[/(]/'])(
  'the regular expression %s hides none of the JavaScript after it',
  (regex) => {
    const code = `if (${regex}.test(a)) return 'b';\nconst c = \`d\\\`\`;`;
    expect(textsOf(code, 'regex')).toEqual([regex]);
    expect(textsOf(code, 'string')).toEqual(["'b'", '`d\\``']);
    expect(textsOf(code, 'comment')).toEqual([]);
  },
);

test.each(['a / b / c', 'f(a) / b[0] / 2', 'a++ / b / c', 'a\n  / b / c', 'a.case / b / c', '<a b={c}/></d></e>'])(
  '%j has no regular expression',
  (code) => expect(textsOf(code, 'regex')).toEqual([]),
);

test('a regular expression that is not closed ends with its line', () => {
  const code = "a = /[=/[=/[ 'b'\nc = 'd' + /e/";
  expect(textsOf(code, 'regex')).toEqual(["/[=/[=/[ 'b'", '/e/']);
  expect(textsOf(code, 'string')).toEqual(["'d'"]);
});
