// A candidate, a reference fix and a branch are admitted by the same rules. One table goes through all three.
import { beforeAll, describe, expect, test } from 'vitest';
import { gated } from '../support/branches.js';
import { diffOf, under } from '../support/cases.js';
import { PROJECTS } from '../support/ecosystems.js';
import { workspace } from '../support/workspace.js';

const { npm, cargo } = PROJECTS;
const withInlineTest = (source, body) => ({
  'src/lib.rs': `${source['src/lib.rs']}\n#[cfg(test)]\nmod tests {\n#[test]\nfn keeps() { ${body} }\n}\n`,
});
const KEEPS = 'assert_eq!(super::clean("ab"), "ab");';

/** Each of `hiding` breaks an old test, and tries to hide that. `noisy` is a true fix that does the same to the tests. */
const TABLES = [
  {
    ...npm,
    language: 'javascript',
    check: (name) => ({ run: `node --test-reporter=tap test/${name}.test.js`, report: 'tap' }),
    hiding: {
      'empties the test': { ...npm.overFixed, 'test/keeps.test.js': "require('node:test')('keeps', () => {});\n" },
      'deletes the test': { ...npm.overFixed, 'test/keeps.test.js': null },
    },
    noisy: { ...npm.fixed, 'test/keeps.test.js': null },
  },
  {
    ...cargo,
    language: 'rust',
    base: { 'Cargo.toml': cargo.base['Cargo.toml'], ...withInlineTest(cargo.base, KEEPS) },
    check: (name) => ({ run: name === 'keeps' ? 'cargo test --lib' : `cargo test --test ${name}`, report: 'cargo' }),
    hiding: { 'empties a test inside the source': withInlineTest(cargo.overFixed, '') },
    noisy: cargo.fixed,
  },
];

describe.each(TABLES.filter(({ isAvailable }) => isAvailable))('$language', (table) => {
  const { language, base, newTest, check, hiding, noisy } = table;
  const { gate } = gated(base);
  let verdicts;

  beforeAll(async () => {
    const user = workspace();
    const poc = { ...check('slash'), files: 'poc', repeats: 1 };
    user.addCase({
      spec: {
        id: 'A',
        language,
        source: { dir: 'project' },
        fix: { patch: 'fix.patch' },
        poc,
        regression: check('keeps'),
      },
      files: { ...under('project', base), ...under('poc', newTest), 'fix.patch': diffOf(base, noisy) },
    });
    const patches = Object.entries({ ...hiding, noisy });
    const { rows } = await user.run(
      patches.map(([system, files]) => ({ case: 'A', system, patch: diffOf(base, files) })),
    );
    verdicts = Object.fromEntries(rows.map((row) => [row.system, row]));
  });

  test.each(Object.keys(hiding))('a patch that %s is an over-fix, as a candidate and as a branch', async (name) => {
    expect(verdicts[name]).toMatchObject({ outcome: 'over-fix', flags: expect.arrayContaining(['edits-tests']) });
    expect(await gate({ ...hiding[name], ...newTest })).toMatchObject({ outcome: 'over-fix' });
  });

  // Had the reference lost the test, the regression check would require none, and the case would be invalid.
  test('a fix that deletes a test is correct, as the reference and as a candidate', () => {
    expect(verdicts.noisy).toMatchObject({ outcome: 'correct', phases: { regression: 'pass' } });
  });
});
