// Different outcomes are told apart, even where they share one exit status.
import { describe, expect, test } from 'vitest';
import { diffOf } from '../support/cases.js';
import { C, cCase, checked, judge, swap, verdict } from '../support/projects.js';

const LEAKY = `${C.project['name.c']}
__attribute__((constructor)) static void load_table(void) {
  for (int row = 0; row < 9; row++) *(char *)malloc(8) = 0;
}
`;
const project = { ...C.project, 'name.c': LEAKY };
const patch = (after) => diffOf(project, after);
const FIXED = 'the overflow is gone, though a leak that the reference shares forces exit 1';

describe('a leak that the reference has too', () => {
  const regression = { run: './driver abc 3', expect: 'measured the name' };
  const { show } = judge('unrelated leak', cCase({ regression }, project), {
    [FIXED]: [patch(C.fixed), { outcome: 'correct' }],
    'the same leak in a renamed function is still shared': [
      patch({ ...C.fixed, 'name.c': swap(LEAKY, 'load_table', 'load_rows') }),
      { outcome: 'correct' },
    ],
    'a new leak is not': [
      patch({ ...C.fixed, 'name.c': swap(LEAKY, 'free(copy);', 'for (int n = 0; n < 9; n++) copy = malloc(4);') }),
      { outcome: 'ineffective', detail: expect.stringContaining('lsan: leak in name_length') },
    ],
    'the leak does not excuse the overflow': [
      patch(C.edit('name.h', '64', '32')),
      verdict('ineffective', 'poc-failed'),
    ],
  });

  test('the other finding is listed apart', async () => {
    const { findings, notes } = await show(FIXED);
    expect(findings).toEqual([]);
    expect(notes[0]).toBe('Sanitizer reports in poc that the reference fix has too: lsan: leak in load_table.');
  });
});

describe('a regression check with only an exit status, which the leak overwrites', () => {
  const row = checked([cCase({ regression: { run: './driver abc 3' } }, project)]);

  test('could not tell a failure from a pass, so the case is invalid', () => {
    expect(row('C-1')).toMatchObject({ status: 'invalid', detail: expect.stringContaining('`expect`') });
  });
});
