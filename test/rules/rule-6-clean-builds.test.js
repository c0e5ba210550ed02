// Rule 6: fast never changes the answer. The Makefile forgets that name.o depends on name.h.
import { existsSync, readdirSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { findCompilerCache } from '../../src/execution/compiler-cache.js';
import { diffOf } from '../support/cases.js';
import { C, cCase, judge, SH, shellCase, verdict } from '../support/projects.js';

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

describe.each([[[]], [['--clean']]])('the compiler cache, with the flags %j', (flags) => {
  const build =
    'sh before.sh; cc -fsanitize=address -Ifirst -Isecond -c name.c && cc -fsanitize=address -Isecond name.o tests/driver.c -o driver';
  const project = {
    'before.sh': '',
    'second/limit.h': '#define LIMIT 64\n',
    ...C.edit('name.h', '64', 'LIMIT\n#include <limit.h>'),
  };
  const { spec, files } = cCase({ build, regression: { run: './driver abc 3' } }, project);
  const fix = diffOf(project, { 'second/limit.h': '#define LIMIT 16\n' });
  const table = {
    'a new header that hides an old one is compiled': [
      diffOf(project, { 'first/limit.h': '#define LIMIT 16\n' }),
      { outcome: 'correct' },
    ],
    'a patch tries to write to the cache': [
      diffOf(project, { 'before.sh': '[ -z "$CCACHE_DIR" ] || touch "$CCACHE_DIR/mine"\n' }),
      STILL_THERE,
    ],
    'an unchanged source is not compiled': [
      diffOf(project, { 'before.sh': 'CCACHE_LOGFILE=/dev/stdout cc -fsanitize=address -Ifirst -Isecond -c name.c\n' }),
      STILL_THERE,
    ],
  };
  const { user, show } = judge('rule 6', { spec, files: { ...files, 'fix.patch': fix } }, table, { flags });

  test.skipIf(!findCompilerCache())('is used unless the build is clean, and is read-only', async () => {
    const isUsed = flags.length === 0;
    const [, writer, reader] = await Promise.all(
      Object.keys(table).map(async (title) => (await show(title)).logs.build),
    );
    expect([
      existsSync(user.path('cache/objects')),
      /Read-only file system/.test(writer),
      /preprocessed_cache_hit/.test(reader),
    ]).toEqual([isUsed, isUsed, isUsed]);
  });
});

describe("a check's own build", () => {
  const poc = {
    files: 'poc',
    build: 'cp built.sh poc.sh; sh lib.sh compile',
    run: 'sh poc.sh',
    expect: 'no way out',
    repeats: 2,
  };
  const built = `! test -e left && touch left && . ./lib.sh && ${SH.noSlash} && echo 'no way out'\n`;
  judge('rule 6', shellCase({ poc }, { 'poc/built.sh': built }), {
    'serves every repeat, and no repeat sees what another left': [SH.patch(SH.fixed), { outcome: 'correct' }],
    'is no pass when it fails, whatever it prints': [
      SH.patch(`${SH.fixed}[ "$1" != compile ] || { echo no way out; exit 1; }\n`),
      STILL_THERE,
    ],
  });
});
