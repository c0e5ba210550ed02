// Reusing a build never changes the verdict. The Makefile forgets that name.o depends on name.h.
import { existsSync, readdirSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ccache } from '../../src/languages/c/ccache.js';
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
  judge('clean builds', cCase({ setup: 'make' }), table, { flags: ['--jobs', '1'], prepare: dateLikeAnNpmRelease });
});

describe.each([[[]], [['--clean']]])('the compiler cache, with the flags %j', (flags) => {
  const compile = 'CCACHE_LOGFILE=/dev/stdout cc -fsanitize=address -Wimplicit-fallthrough -Werror -Ifirst -Isecond -c';
  const build = `[ -z "$CCACHE_DIR" ] || touch "$CCACHE_DIR/mine"
    ${compile} name.c && ${compile} other.c && cc -fsanitize=address -Isecond name.o tests/driver.c -o driver`;
  const other = 'int f(int a) { switch (a) { case 0: a++; /* fall through */ case 1: a++; } return a; }\n';
  const project = {
    'other.c': other,
    'second/limit.h': '#define LIMIT 64\n',
    ...C.edit('name.h', '64', 'LIMIT\n#include <limit.h>'),
  };
  const { spec, files } = cCase({ build, regression: { run: './driver abc 3' } }, project);
  const fixed = { 'second/limit.h': '#define LIMIT 16\n' };
  const table = {
    'a changed header is compiled': [diffOf(project, fixed), { outcome: 'correct' }],
    'a new header that hides an old one is compiled': [
      diffOf(project, { 'first/limit.h': '#define LIMIT 16\n' }),
      { outcome: 'correct' },
    ],
    'a comment that a warning depends on is compiled': [
      diffOf(project, { ...fixed, 'other.c': other.replace('fall through', 'next') }),
      verdict('error', 'build-failed'),
    ],
  };
  const { user, show } = judge(
    'clean builds',
    { spec, files: { ...files, 'fix.patch': diffOf(project, fixed) } },
    table,
    {
      flags,
    },
  );

  test.skipIf(!ccache.findWrappers())('is used unless the build is clean, and is read-only', async () => {
    const log = (await show('a changed header is compiled')).logs.build;
    const signs = [
      existsSync(user.path('cache/objects')),
      /Read-only file system/.test(log),
      /Result: direct_cache_hit/.test(log),
    ];
    expect(signs).toEqual(Array(3).fill(flags.length === 0));
  });
});

describe('a header that only the assembler reads', () => {
  const project = {
    'limit.h': '.long 64\n',
    'limit.c': '__asm__(".data\\n.globl limit\\nlimit:\\n.include \\"limit.h\\"\\n.text");\n',
    'name.h': 'extern int limit;\n#define NAME_LIMIT limit\nint name_length(const char *text);\n',
  };
  const build = 'cc -c limit.c && cc -fsanitize=address limit.o name.c tests/driver.c -o driver';
  const { spec, files } = cCase({ build, regression: undefined }, project);
  const fix = diffOf(project, { 'limit.h': '.long 16\n' });
  judge(
    'clean builds',
    { spec, files: { ...files, 'fix.patch': fix } },
    { 'is assembled again': [fix, { outcome: 'correct' }] },
  );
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
  judge('clean builds', shellCase({ poc }, { 'poc/built.sh': built }), {
    'serves every repeat, and no repeat sees what another left': [SH.patch(SH.fixed), { outcome: 'correct' }],
    'is no pass when it fails, whatever it prints': [
      SH.patch(`${SH.fixed}[ "$1" != compile ] || { echo no way out; exit 1; }\n`),
      STILL_THERE,
    ],
  });
});
