import { describe, expect, test } from 'vitest';
import { describeEcosystem, expectVerdict, gated } from '../support/branches.js';
import { under } from '../support/cases.js';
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

describe.skipIf(!cargo.isAvailable)('all that `cargo test` runs counts', () => {
  const manifest = cargo.base['Cargo.toml'];
  const withDoctest = ({ 'src/lib.rs': code }) => ({
    'src/lib.rs': ['/// ```', '/// assert_eq!(clean::clean("ab"), "ab");', '/// ```', code].join('\n'),
  });

  test("a doctest, and a workspace member's test", async () => {
    const { gate } = gated({
      'Cargo.toml': `${manifest}\n[workspace]\nmembers = ["member"]\n`,
      ...withDoctest(cargo.base),
      'member/Cargo.toml': `${swap(manifest, '"clean"', '"member"')}\n[dependencies]\nclean = { path = ".." }\n`,
      'member/src/lib.rs': '',
      ...under('member', cargo.oldTest),
    });
    const { outcome, failed } = await gate({ ...withDoctest(cargo.overFixed), ...cargo.newTest });
    expect([outcome, failed.toSorted()]).toEqual([
      'over-fix',
      ['keeps', expect.stringContaining('src/lib.rs - clean')],
    ]);
  });

  test('a test inside a program, whose flaw shows only without overflow checks', async () => {
    const program = (sum, ...tests) => ({
      'src/main.rs': `fn add(a: u8) -> u8 { ${sum} }\nfn main() {}\n#[cfg(test)]\nmod tests {\n${tests.join('\n')}\n}\n`,
    });
    const small = '#[test]\nfn small() { assert_eq!(super::add(1), 2); }';
    const large = '#[test]\n#[should_panic]\nfn large() { super::add(255); }';
    const { gate } = gated({ 'Cargo.toml': manifest, 'patchassay.yaml': 'repeats: 1\n', ...program('a + 1', small) });
    const result = await gate(program('a.checked_add(1).unwrap()', small, large));
    expectVerdict(result, 0, 'correct', 'shown-to-fix');
    expect(result.detail).toContain('under --release');
  });
});

test.skipIf(!go.isAvailable)('each module of a Go workspace is tested against the branch', async () => {
  const { gate } = gated(
    {
      'go.mod': go.base['go.mod'],
      'clean.go': go.base['clean.go'],
      'go.work': 'go 1.18\n\nuse (\n\t.\n\t./user\n)\n',
      'user/go.mod': 'module example.test/user\n\ngo 1.18\n',
      'user/keeps_test.go': swap(go.oldTest['keeps_test.go'], '"testing"', '"testing"\nimport . "example.test/clean"'),
    },
    workspace(goCache),
  );
  expectVerdict(await gate({ ...go.fixed, ...go.newTest }), 0, 'correct', 'shown-to-fix');
  expect(await gate({ ...go.overFixed, ...go.newTest })).toMatchObject({ failed: ['example.test/user > Test_keeps'] });
});

test.skipIf(!cmake.isAvailable)(
  "CMake's tests are turned on, its documentation off, and a setting adds an option",
  async () => {
    const options = `option(CLEAN_BUILD_TESTS "" OFF)
option(CLEAN_BUILD_DOCS "" ON)
if(CLEAN_BUILD_DOCS OR NOT CLEAN_BUILD_TESTS OR NOT EXTRA)
  message(FATAL_ERROR "wrong options")
endif()
enable_testing()`;
    const { gate } = gated({
      ...cmake.base,
      ...edit(cmake, 'CMakeLists.txt', 'enable_testing()', options),
      'patchassay.yaml': 'build_options: -DEXTRA=ON\n',
    });
    expectVerdict(await gate({ ...cmake.fixed, ...cmake.newTest }), 0, 'correct', 'shown-to-fix');
  },
);
