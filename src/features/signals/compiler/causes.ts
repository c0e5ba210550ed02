import { tokenizeCode } from '../../../languages/syntax/lexer.js';
import type { Cause, Compiled } from '../../../store/static-results.js';
import type { CompilerRun } from './harness.js';

/** The first that matches the first error decides. */
const PATTERNS: readonly [Cause, RegExp][] = [
  ['lost-return-type', /return type defaults to|forbids declaration of .* with no type|type specifier missing/],
  ['toolchain', /^stopped:|named argument before|only allowed in C\d\d|unrecognized command|No such file|not found/],
  [
    'missing-context',
    /undeclared|unknown type|not declared|not been declared|does not name a type|(undefined|incomplete) type|storage size|no member named/,
  ],
  // The stubs' own shapes: every unknown type is a pointer, and every unknown value an int.
  [
    'missing-context',
    /__field_holder|is a pointer|from 'int'|request for member|subscripted value|called object|case label|initializer element|invalid type argument/,
  ],
  ['toolchain', /redeclared as different|conflicting types|redefinition of 'struct/],
  [
    'malformed',
    /^expected|stray|missing terminating|unterminated|not within|redeclaration|redefinition|without|used but not defined|lvalue|duplicate/,
  ],
];

/** A blank text, prose or a lone comment passes a compiler or stumps it, and is no function either way. */
export function isCode(text: string): boolean {
  const marks = tokenizeCode(text, 'c').map((token) => token.text);
  return marks.includes('{') && marks.includes('(');
}

export function classifyCompilation({ ok, errors: [detail = ''] }: CompilerRun, text: string): Compiled {
  if (ok) return { compiles: true, cause: null, detail: '' };
  if (!isCode(text)) return { compiles: false, cause: 'not-code', detail };
  const cause = PATTERNS.find(([, pattern]) => pattern.test(detail))?.[0] ?? 'other';
  return { compiles: false, cause, detail };
}
