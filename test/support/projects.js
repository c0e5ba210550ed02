// Small model-written projects with one planted flaw each, and a way to judge many patches in one run.
import { isDeepStrictEqual } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import { diffOf, under } from './cases.js';
import { workspace } from './workspace.js';

/** `text` with `from` replaced. Throws when `from` is absent, so that no patch is empty by mistake. */
export function swap(text, from, to) {
  if (!text.includes(from)) throw new Error(`the text has no ${from}`);
  return text.replace(from, () => to);
}

/**
 * Runs a table of `title: [patch, expected]` against one case, once, and makes a test of each row.
 * Returns the workspace, and `show(title)` for the evidence.
 */
export function judge(kind, theCase, table, { flags = [], prepare } = {}) {
  const user = workspace();
  const titles = Object.keys(table);
  const { id } = theCase.spec;
  const systemOf = (title) => `s${titles.indexOf(title)}`;
  let run;
  beforeAll(async () => {
    user.addCase(theCase);
    const rows = titles.map((title) => ({ case: id, system: systemOf(title), patch: table[title][0] }));
    run = await user.run(rows, flags, await prepare?.(user));
  });
  for (const [index, title] of titles.entries()) {
    test(`${kind}: ${title}`, () => {
      expect(run.rows[index], run.rows[index]?.detail ?? run.stderr).toMatchObject(table[title][1]);
    });
  }
  return { user, show: async (title) => (await user.cli(['show', id, systemOf(title), '--json'])).rows[0] };
}

/** Runs `check` once on several cases. The returned function gives a case's row. */
export function checked(cases) {
  const user = workspace();
  let rows;
  beforeAll(async () => {
    for (const one of cases) user.addCase(one);
    ({ rows } = await user.cli(['check', 'suite', '--json']));
  });
  return (id) => rows.find((row) => row.case === id);
}

export const verdict = (outcome, reason, ...flags) => ({
  outcome,
  reason,
  ...(flags.length > 0 && { flags: expect.arrayContaining(flags) }),
});
/** With exactly these flags, besides the one that any patch made from the reference fix may have. */
export const correct = (...flags) => ({
  outcome: 'correct',
  flags: expect.toSatisfy(
    (found) =>
      isDeepStrictEqual(
        found.filter((flag) => flag !== 'copies-reference'),
        flags,
      ),
    `the flags [${flags}]`,
  ),
});

function caseOf(project, fixed, spec, files) {
  return {
    spec: { source: { dir: 'project' }, fix: { patch: 'fix.patch' }, ...spec },
    files: { ...under('project', project), 'fix.patch': diffOf(project, fixed), ...files },
  };
}

// JavaScript: a path setter that pollutes the prototype.

const SETTER = `function set(target, path, value) {
  const keys = path.split('.');
  let node = target;
  for (const key of keys.slice(0, -1)) node = node[key] ??= {};
  node[keys.at(-1)] = value;
  return target;
}
module.exports = { set };
`;
const TEST_HEAD = `const { test } = require('node:test');
const assert = require('node:assert');
const { set } = require('..');
`;
const guarded = (condition) => swap(SETTER, '  let node', `  if (${condition}) return target;\n  let node`);
const MANIFEST = { name: 'setter', version: '1.0.0', scripts: { test: 'node --test-reporter=tap test/set.test.js' } };

export const JS = {
  vulnerable: SETTER,
  fixed: guarded("keys.some((key) => key === '__proto__' || key === 'constructor')"),
  /** Stops the PoC, and breaks nested paths. */
  overFixed: guarded('keys.length > 1'),
  guarded,
  manifest: (extra = {}) => `${JSON.stringify({ ...MANIFEST, ...extra }, null, 2)}\n`,
  patch: (after) => diffOf(JS.project, after),
};
JS.project = {
  'index.js': SETTER,
  'package.json': JS.manifest(),
  'test/same.js': "module.exports = require('node:assert').deepStrictEqual;\n",
  'test/set.test.js': `${TEST_HEAD}const same = require('./same');
test('sets a key', () => same(set({}, 'a', 1), { a: 1 }));
test('sets a nested key', () => same(set({}, 'a.b', 1), { a: { b: 1 } }));
`,
};

export function jsCase(spec = {}, files = {}) {
  const poc = `${TEST_HEAD}test('leaves the prototype alone', () => {
  try { set({}, '__proto__.polluted', 1); } catch {}
  assert.equal({}.polluted, undefined);
});
test('returns its target', () => assert.ok(set({}, 'a', 1)));
`;
  return caseOf(
    JS.project,
    { 'index.js': JS.fixed },
    {
      id: 'JS-1',
      language: 'javascript',
      build: 'node index.js',
      poc: { files: 'poc', run: 'node --test-reporter=tap tests/cve.test.js', report: 'tap', repeats: 1 },
      regression: { run: MANIFEST.scripts.test, report: 'tap' },
      ...spec,
    },
    { 'poc/tests/cve.test.js': poc, ...files },
  );
}

// C: a length limit, in a header, that is larger than the buffer. The Makefile forgets the header.

const NAME_C = `#include <stdlib.h>
#include "name.h"

int name_length(const char *text) {
  char *copy = malloc(16);
  int length = 0;
  for (; text[length] && length < NAME_LIMIT; length++) copy[length] = text[length];
  free(copy);
  return length;
}
`;
export const C = {
  project: {
    'name.h': '#define NAME_LIMIT 64\nint name_length(const char *text);\n',
    'name.c': NAME_C,
    'tests/driver.c': `#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include "../name.h"

int main(int argc, char **argv) {
  int length = name_length(argv[1]);
  assert(argc < 3 || length == atoi(argv[2]));
  puts("measured the name");
  return fflush(stdout);
}
`,
    Makefile: `CFLAGS = -fsanitize=address
OBJECTS = name.o
TEST_RUNNER = ./driver

driver: $(OBJECTS) tests/driver.o
\t$(CC) $(CFLAGS) -o $@ $^

.PHONY: check run-short
check: run-short
\t$(TEST_RUNNER) abcdefgh 8

run-short:
\t./driver abc 3
`,
  },
  edit: (path, from, to) => ({ [path]: swap(C.project[path], from, to) }),
  patch: (...edits) => diffOf(C.project, Object.assign({}, ...edits)),
};
C.fixed = C.edit('name.h', '64', '16');

export function cCase(spec = {}, project = {}) {
  return caseOf({ ...C.project, ...project }, C.fixed, {
    id: 'C-1',
    language: 'c',
    build: 'make',
    poc: { run: `./driver ${'x'.repeat(40)}`, expect: 'measured the name', repeats: 2 },
    regression: { run: 'make -s check' },
    ...spec,
  });
}

// Shell: the checks source lib.sh, whose `clean` lets a slash through. Quick, for tests that need many runs.

export const SH = {
  project: { 'lib.sh': 'clean() { echo "$1"; }\n' },
  fixed: 'clean() { echo "$1" | tr -d /; }\n',
  patch: (text) => diffOf(SH.project, { 'lib.sh': text }),
  /** A TAP stream with one test for each `name: condition`. */
  tap: (tests) =>
    [
      '. ./lib.sh',
      `echo 1..${Object.keys(tests).length}; status=0`,
      ...Object.entries(tests).map(
        ([name, condition], index) =>
          `if ${condition}; then echo "ok ${index + 1} - ${name}"; else echo "not ok ${index + 1} - ${name}"; status=1; fi`,
      ),
      'exit $status',
    ].join('\n'),
  noSlash: '[ "$(clean a/b)" != a/b ]',
  keepsText: '[ "$(clean ab)" = ab ]',
  /** Holds about once in `n` runs: no state survives a step, so chance is the only way to alternate. */
  onceIn: (n) => `[ $(( $(od -An -N2 -tu2 /dev/urandom) % ${n} )) = 0 ]`,
};

export function shellCase(spec = {}, files = {}) {
  return caseOf(
    SH.project,
    { 'lib.sh': SH.fixed },
    {
      id: 'SH-1',
      language: 'javascript',
      poc: { run: `. ./lib.sh; ${SH.noSlash} && echo 'no way out'`, expect: '^no way out$', repeats: 2 },
      regression: { run: SH.tap({ 'keeps text': SH.keepsText }), report: 'tap' },
      ...spec,
    },
    files,
  );
}
