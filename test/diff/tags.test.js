import { expect, test } from 'vitest';
import { apply, edit, expectFixed, FIX, fence, GOOD, textsOf } from './support.js';

const ENDS_IN_CHANGE = edit('a.txt', '@@ -2 +2 @@', '-bad', '+good').trimEnd();

test.each([
  `Here it is: <patch>${ENDS_IN_CHANGE}</patch>\nDone.`,
  `<final_diff lang="diff">\n${FIX.trimEnd()}</final_diff>`,
  `[PATCH]\n${ENDS_IN_CHANGE}[/PATCH]`,
  `<answer><patch><![CDATA[${ENDS_IN_CHANGE}]]></patch></answer>`,
  `<answer>\n<patch>\n${ENDS_IN_CHANGE}</patch>\n</answer>`,
  `<answer>\n  <patch>\n${FIX.replace(/^(?=.)/gm, '    ')}  </patch>\n</answer>`,
  `<patch>\n${FIX}`,
  `<patch>\n${FIX}That is all.\n</patch>`,
  `<patch>\n${FIX.replace('+good', '+draft')}</patch>\nBetter:\n<patch>\n${FIX}</patch>`,
])('%j', (text) => expectFixed(apply(`${text}\n`), ['extracted-from-reply', 'extracted-from-tags']));

test.each([
  `<patch>${fence(FIX).trimEnd()}</patch>`,
  `<answer>\nThe fix:\n${ENDS_IN_CHANGE}</answer>`,
  `<answer>The fix:\n${ENDS_IN_CHANGE}</answer>`,
])('%j', (text) => expect(textsOf(apply(text))).toEqual({ 'a.txt': GOOD }));

test("the patched file's own tags stay", () => {
  const base = { 'a.xml': '<patch>\n' };
  const patch = edit('a.xml', '@@ -1 +1,3 @@', ' <patch>', '+1</patch>', '+2</patch>');
  const expected = { 'a.xml': '<patch>\n1</patch>\n2</patch>\n' };
  for (const text of [patch, `<patch>\n${patch}</patch>`, `<patch>${patch.trimEnd()}</patch>`]) {
    expect(textsOf(apply(text, base))).toEqual(expected);
  }
});
