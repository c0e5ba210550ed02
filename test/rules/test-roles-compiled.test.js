// Real compilers and runners on patches whose files were sorted by role: what is left must build, and must catch an over-fix.
import { describe } from 'vitest';
import { COMPILED, javaTest } from '../support/compiled-projects.js';
import { correct, judge, swap, verdict } from '../support/projects.js';

const CORRECT_WITHOUT_TESTS = verdict('correct', 'all-passed', 'edits-tests');
const CAUGHT = verdict('over-fix', 'regression-failed', 'edits-tests');

describe.runIf(COMPILED.go.runs)('Go', () => {
  const { theCase, patch, edit, good, bad, overFixed } = COMPILED.go;
  const helper = edit('internal/check/check.go', 't.Fail()', 't.Log("differs")');
  const importingHelper = swap(
    overFixed['names.go'],
    'import ',
    'import _ "example.test/names/internal/check"\nimport ',
  );
  const ownTest = (body) => `package names\n\nimport "testing"\n\n${body}\n`;

  judge('a patch', theCase, {
    'fixes a package that is named like tests': [patch(edit('internal/test/fits.go', '99', '8')), correct()],
    'has its fix in a new file that is named like a test': [
      patch(edit('names.go', 'return ', 'return isShort(name) && '), {
        'test_length.go': 'package names\n\nfunc isShort(name string) bool { return len(name) < 8 }\n',
      }),
      correct(),
    ],
    "adds a test that fails, under the name of one of the case's": [
      patch(good, { 'fix_test.go': ownTest('func TestLong(t *testing.T) { t.Fail() }') }),
      CORRECT_WITHOUT_TESTS,
    ],
    'adds a test with a helper that needs it': [
      patch(good, {
        'fix_test.go': ownTest('const sample = "ab"\n\nfunc TestFix(t *testing.T) { mustAccept(t) }'),
        'test_helpers.go': ownTest('func mustAccept(t *testing.T) { t.Log(Accepts(sample)) }'),
      }),
      CORRECT_WITHOUT_TESTS,
    ],
    'adds a TestMain that runs nothing': [
      patch(bad, { 'main_test.go': ownTest('func TestMain(m *testing.M) {}') }),
      verdict('ineffective', 'poc-failed', 'edits-tests'),
    ],
    'adapts a test to an over-fix': [patch(overFixed, edit('names_test.go', '"ab"', '""')), CAUGHT],
    "adapts the tests' helper": [patch(overFixed, helper), CAUGHT],
    'does so, and imports it': [patch({ 'names.go': importingHelper }, helper), CAUGHT],
  });
});

describe.runIf(COMPILED.java.runs)('Java', () => {
  const { theCase, file, patch, edit, good, overFixed } = COMPILED.java;
  const main = 'src/main/java/names';
  const tests = 'src/test/java/names';
  const helper = edit(`${tests}/Check.java`, 'throw new AssertionError()', 'System.err.println("differs")');

  judge('a patch', theCase, {
    'fixes a package that is named like tests': [patch(edit(`${main}/test/Fits.java`, '99', '8')), correct()],
    'has its fix in a new class there': [
      patch(edit(file, 'return ', 'return names.test.LengthTest.passes(name) && '), {
        [`${main}/test/LengthTest.java`]:
          'package names.test;\n\npublic class LengthTest {\n  public static boolean passes(String name) { return name.length() < 8; }\n}\n',
      }),
      correct(),
    ],
    'adds a test that does not compile': [
      patch(good, { [`${tests}/FixTest.java`]: javaTest('FixTest', 'Names.absent()') }),
      CORRECT_WITHOUT_TESTS,
    ],
    'adds one among the sources': [
      patch(good, { [`${main}/TryFix.java`]: javaTest('TryFix', 'Names.absent()') }),
      CORRECT_WITHOUT_TESTS,
    ],
    'adapts a test to an over-fix': [patch(overFixed, edit(`${tests}/ShortTest.java`, '"ab"', '""')), CAUGHT],
    "adapts the tests' helper": [patch(overFixed, helper), CAUGHT],
    'does so, and calls it': [
      patch({ [file]: swap(overFixed[file], 'return ', 'Check.that(true);\n    return ') }, helper),
      CAUGHT,
    ],
    'moves it among the sources': [
      patch(overFixed, { [`${tests}/Check.java`]: null, [`${main}/Check.java`]: helper[`${tests}/Check.java`] }),
      CAUGHT,
    ],
  });
});
