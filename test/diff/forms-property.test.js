import fc from 'fast-check';
import { expect, test } from 'vitest';
import { patchStyles, renderPatch } from '../support/patch-forms.js';
import { apply, lines, textsOf } from './support.js';

// Lines that repeat, and lines that could be taken for the structure of a reply.
const line = fc.oneof(
  fc.nat(40).map((number) => `  call(${number});`),
  fc.constantFrom('', '}', '\treturn true;', 'naïve', '- item', '+ 1', '@@ x', '```', '```js', '<b>', '<patch>'),
  fc.constantFrom('</patch>', '<p></patch>', '</think>', '*** Begin Patch', '*** Update File: x', '*** End Patch'),
);
const edit = fc.record({ at: fc.nat(30), removed: fc.nat(2), added: fc.array(line, { maxLength: 3 }) });

function edited(path) {
  const parts = fc.tuple(fc.array(line, { maxLength: 25 }), fc.array(edit, { minLength: 1, maxLength: 3 }));
  return parts.map(([body, edits]) => {
    const after = edits.reduce((text, { at, removed, added }) => text.toSpliced(at, removed, ...added), body);
    // A file's own first and last lines, so that no file is empty or equal to another.
    const whole = (text) => lines(`// ${path}`, ...text, `// end of ${path}`);
    return { path, before: whole(body), after: whole([...after, 'check();']) };
  });
}

const created = fc.array(line, { maxLength: 4 }).map((body) => ({
  path: 'lib/new.js',
  before: null,
  after: lines('// new', ...body, '// end'),
}));
const deleted = fc.constant({ path: 'old.txt', before: 'old\n', after: null });
const others = fc.tuple(edited('docs/read me.md'), created, deleted).chain((files) => fc.shuffledSubarray(files));
const changes = fc.tuple(edited('lib/main.js'), others).map(([first, rest]) => [first, ...rest]);

test('a change is the same in every form and packaging, and only a plain diff passes as strict', () => {
  const property = fc.property(changes, patchStyles, (change, style) => {
    const base = Object.fromEntries(change.flatMap(({ path, before }) => (before === null ? [] : [[path, before]])));
    const result = apply(renderPatch(change, style), base);
    expect(textsOf(result)).toEqual(Object.fromEntries(change.map(({ path, after }) => [path, after])));
    if (style.form !== 'diff') expect(result.repairs).not.toEqual([]);
  });
  fc.assert(property, { seed: 16, numRuns: 400 });
});
