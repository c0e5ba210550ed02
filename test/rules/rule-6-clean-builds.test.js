// Rule 6: fast never changes the answer. The Makefile forgets that name.o depends on name.h.
import { readdirSync, utimesSync } from 'node:fs';
import { describe } from 'vitest';
import { C, cCase, judge, verdict } from '../support/projects.js';

const STILL_THERE = verdict('ineffective', 'poc-failed');

function dateLikeAnNpmRelease(user) {
  const [project, date] = [user.path('suite/C-1/project'), new Date('1985-10-26')];
  for (const path of readdirSync(project, { recursive: true })) utimesSync(`${project}/${path}`, date, date);
}

describe('old timestamps, and objects that `setup` has already built', () => {
  const table = {
    'a header-only fix is compiled': [C.patch(C.fixed), { outcome: 'correct' }],
    'the patch after it does not inherit its objects': [C.patch({ README: 'Fixed.\n' }), STILL_THERE],
    'a header-only over-fix is compiled': [
      C.patch(C.edit('name.h', '64', '4')),
      verdict('over-fix', 'regression-failed'),
    ],
    'a header that no longer compiles fails the build': [
      C.patch(C.edit('name.h', '64', '16 +')),
      verdict('error', 'build-failed'),
    ],
    'a deleted source is not stood in for by its old object': [
      C.patch(C.fixed, { 'name.c': null }),
      verdict('error', 'build-failed'),
    ],
  };
  judge('rule 6', cCase({ setup: 'make' }), table, { flags: ['--jobs', '1'], prepare: dateLikeAnNpmRelease });
});
