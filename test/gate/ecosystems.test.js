import { describe, expect, test } from 'vitest';
import { describeEcosystem, expectVerdict, gated } from '../support/branches.js';
import { PROJECTS } from '../support/ecosystems.js';
import { swap } from '../support/projects.js';
import { RUNS_SLOW_TESTS, workspace } from '../support/workspace.js';

const { npm, cargo, make } = PROJECTS;
const [go, cmake] = [PROJECTS.go, PROJECTS.cmake].map((one) => ({
  ...one,
  isAvailable: one.isAvailable && RUNS_SLOW_TESTS,
}));
const edit = ({ base }, path, from, to) => ({ [path]: swap(base[path], from, to) });
// Preparing a Go project compiles the standard library.
const goCache = { env: { PATCHASSAY_CACHE: workspace().path('cache') } };

describeEcosystem('npm', npm, edit(npm, 'package.json', 'node --test', 'true'));
describeEcosystem(
  'Go',
  go,
  {
    'main_test.go': 'package clean\n\nimport "testing"\n\nfunc TestMain(m *testing.M) {}\n',
  },
  workspace(goCache),
);
describeEcosystem('Cargo', cargo, edit(cargo, 'Cargo.toml', 'edition', 'autotests = false\nedition'));
// biome-ignore lint/suspicious/noTemplateCurlyInString: a variable of CMake's
describeEcosystem('CMake', cmake, edit(cmake, 'CMakeLists.txt', 'COMMAND ${name}', 'COMMAND true'));
describeEcosystem('Make', make, edit(make, 'Makefile', 'exit 1', 'true'));

describe.skipIf(!cargo.isAvailable)('Rust tests inside the source file', () => {
  const check = (name, input, expected) =>
    `#[test]\nfn ${name}() { assert_eq!(super::clean("${input}"), "${expected}"); }\n`;
  const [keeps, slash] = [check('keeps', 'ab', 'ab'), check('slash', '/', '')];
  const lib = (source, ...tests) => ({
    'src/lib.rs': `${source['src/lib.rs']}\n#[cfg(test)]\nmod tests {\n${tests.join('')}}\n`,
  });
  const { gate } = gated({ 'Cargo.toml': cargo.base['Cargo.toml'], ...lib(cargo.base, keeps) });

  test('are the evidence', async () => {
    expect(await gate(lib(cargo.fixed, keeps, slash))).toMatchObject({ status: 0, evidence: ['tests::slash'] });
  });
  test('still count when the branch deletes them', async () => {
    expect(await gate(lib(cargo.overFixed, slash))).toMatchObject({ outcome: 'over-fix', failed: ['tests::keeps'] });
  });
});

test.skipIf(!go.isAvailable)('a test that does not compile on the base is no evidence, and hides none', async () => {
  const { gate } = gated(go.base, workspace(goCache));
  const files = {
    'clean.go': `${go.fixed['clean.go']}\nconst Slash = "/"\n`,
    'name_test.go': 'package clean\n\nimport "testing"\n\nfunc TestName(t *testing.T) { Clean(Slash) }\n',
  };
  expectVerdict(await gate(files), 1, 'no-evidence', 'needs-the-fix');
  expectVerdict(await gate({ ...files, ...go.newTest }), 0, 'correct', 'shown-to-fix');
});

test('a Makefile may name the new test, which shows the flaw only to a sanitizer', async () => {
  const makefile = (...tests) =>
    `all:\ntest:\n${tests.map((name) => `\t$(CC) tests/${name}.c copy.c -o run && ./run\n`).join('')}`;
  const source = (limit) =>
    `#include <stdlib.h>\nint copy(int n) { char *p = malloc(4); if (n < ${limit}) p[n] = 1; free(p); return 0; }\n`;
  const calling = (n) => `int copy(int);\nint main(void) { return copy(${n}); }\n`;
  const { gate } = gated({ Makefile: makefile('short'), 'copy.c': source(8), 'tests/short.c': calling(1) });
  const result = await gate({ Makefile: makefile('short', 'long'), 'copy.c': source(4), 'tests/long.c': calling(5) });
  expectVerdict(result, 0, 'correct', 'shown-to-fix');
  expect(result.log).toContain('heap-buffer-overflow');
});
