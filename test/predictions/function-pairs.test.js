import { expect, test } from 'vitest';
import { functionsTouchedBy } from '../../dist/inputs/predictions/function-pairs.js';

const file = (inner, outer) => ({
  mode: 'file',
  content: Buffer.from(`function outer() {\n  function inner() {\n    return ${inner};\n  }\n  return ${outer};\n}\n`),
});

test.each([
  ['the inner function', file(2, 1), ['inner']],
  ['the outer function', file(1, 2), ['outer']],
  ['both', file(2, 2), ['outer']],
])('a fix in %s is held by the smallest function around all of it', async (_where, after, names) => {
  const functions = await functionsTouchedBy([{ path: 'a.js', before: file(1, 1), after }], 'javascript');
  expect(functions.filter((one) => one.after !== undefined).map((one) => one.names[0])).toEqual(names);
});
