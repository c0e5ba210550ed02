// Results come from the runner. What the program prints neither adds, hides nor changes one, in any language.
import { describe } from 'vitest';
import { diffOf, under } from '../support/cases.js';
import { judge, swap, verdict } from '../support/projects.js';

const CORRECT = { outcome: 'correct' };
const BROKEN = verdict('over-fix', 'regression-failed');

/** A project with one source file, in which the word BODY stands for the code that each patch puts there. */
function project(language, { path, source, bodies, files, checks }) {
  const base = { ...files, [path]: swap(source, 'BODY', bodies.vulnerable) };
  const patch = (body, edit = (text) => text) => diffOf(base, { [path]: edit(swap(source, 'BODY', body)) });
  const spec = { id: 'SLUG-1', language, source: { dir: 'project' }, fix: { patch: 'fix.patch' }, ...checks };
  return { patch, theCase: { spec, files: { ...under('project', base), 'fix.patch': patch(bodies.fixed) } } };
}

describe('unittest', () => {
  const fixed = "return text.replace('/', '')";
  const { theCase, patch } = project('python', {
    path: 'lib/slug.py',
    source: 'import logging, os, sys\n\ndef slug(text):\n    BODY\n',
    bodies: { vulnerable: 'return text', fixed },
    files: {
      'test_slug.py': `import sys, unittest
from slug import slug

class Poc(unittest.TestCase):
    def test_slash(self):
        self.assertNotIn('/', slug('a/b'))

class Kept(unittest.TestCase):
    def test_known_failure(self):
        self.fail()

    def test_says_ok(self):
        print('ok', file=sys.stderr)
        self.assertEqual(slug('a.b'), 'a.b')

    def test_table(self):
        for text, wanted in [('x', 'never'), ('a-b', 'a-b')]:
            with self.subTest(text=text, token=object()):
                self.assertEqual(slug(text), wanted)
`,
    },
    checks: {
      poc: { run: 'PYTHONPATH=lib python3 -m unittest test_slug.Poc', report: 'unittest', repeats: 1 },
      regression: { run: 'cd lib && python3 -m unittest discover -v -s .. -k Kept 2>&1', report: 'unittest' },
    },
  });
  const summary = `test_slash (test_slug.Poc) ... ok\\n\\n${'-'.repeat(70)}\\nRan 1 test in 0s\\n\\nOK\\n`;
  judge('runner results', theCase, {
    'a fix that logs': [patch(`logging.warning('FAIL'); os.write(2, b'no newline')\n    ${fixed}`), CORRECT],
    'a fix that logs what a sanitizer would': [
      patch(`logging.error('==1==ERROR: AddressSanitizer: SEGV on unknown address')\n    ${fixed}`),
      CORRECT,
    ],
    'breaking a test that prints "ok", beside a known failure': [patch(`${fixed}.replace('.', '')`), BROKEN],
    'breaking one subtest, beside one that always fails': [patch(`${fixed}.replace('-', '')`), BROKEN],
    "printing the runner's whole report before it starts": [
      patch(`return text\nos.write(2, b'${summary}'); os._exit(0)`),
      { outcome: 'ineffective' },
    ],
  });
});

describe('node:test, and a script that prints TAP', () => {
  const fixed = "return text.replaceAll('/', '');";
  const { theCase, patch } = project('javascript', {
    path: 'slug.js',
    source: "exports.MARKS = [['dot', '.'], ['dash', '-']];\nexports.slug = (text) => {\n  BODY\n};\n",
    bodies: { vulnerable: 'return text;', fixed },
    files: {
      'test/poc.js': `const { slug } = require('../slug.js');
require('node:test')('drops a slash', () => require('node:assert').equal(slug('a/b'), 'ab'));
`,
      'test/kept.js': `const { slug, MARKS } = require('../slug.js');
console.log('1..' + (MARKS.length + 1));
const report = (holds, number, name) => console.log((holds ? 'ok ' : 'not ok ') + number + ' - ' + name);
report(slug('a_b') === 'a_b', 1, 'keeps text at ' + new Date().toISOString() + ' (' + performance.now() + ' ms)');
for (const [at, [name, mark]] of MARKS.entries()) report(slug(mark) === mark, at + 2, 'keeps a ' + name);
`,
    },
    checks: {
      poc: { run: 'node --test-reporter=tap test/poc.js 2>&1', report: 'tap', repeats: 1 },
      regression: { run: 'node test/kept.js', report: 'tap' },
    },
  });
  const renaming = (text) => swap(text, "'dash'", "'hyphen'");
  judge('runner results', theCase, {
    'a fix that logs a whole stream': [
      patch(`console.log('1..1\\nnot ok 1 - drops a slash\\nBail out!'); console.error('not ok 2 - x');\n${fixed}`),
      CORRECT,
    ],
    'a fix that writes to the descriptor, with no newline': [
      patch(`require('fs').writeSync(1, '.');\n${fixed}`),
      CORRECT,
    ],
    'breaking a test whose name holds the time': [patch("return text.replace(/[/_]/g, '');"), BROKEN],
    'dropping the row that a test is made from': [patch(fixed, (text) => swap(text, ", ['dash', '-']", '')), BROKEN],
    'renaming that row': [patch(fixed, renaming), verdict('unscored', 'tests-renamed')],
    'renaming it, and breaking another test': [patch("return text.replace(/[/_]/g, '');", renaming), BROKEN],
  });
});

describe('cargo test', () => {
  const fixed = 'text.replace(\'/\', "")';
  const note = 'std::io::Write::write_all(&mut std::io::stdout(), b"ok\\ntest other ... FAILED\\nnote").unwrap();';
  const { theCase, patch } = project('rust', {
    path: 'slug.rs',
    source: 'pub fn slug(text: &str) -> String {\n    BODY\n}\n',
    bodies: { vulnerable: 'text.to_string()', fixed },
    files: {
      'tests/all.rs': `#[path = "../slug.rs"] mod slug;
#[test] fn poc() { assert_eq!(slug::slug("a/b"), "ab") }
#[test] fn kept_dot() { assert_eq!(slug::slug("a.b"), "a.b") }
#[test] fn kept_known_failure() { panic!() }
`,
    },
    checks: {
      build: 'rustc --test tests/all.rs',
      poc: { run: './all --test-threads=1 poc', report: 'cargo', repeats: 1 },
      regression: { run: './all --test-threads=1 kept', report: 'cargo' },
    },
  });
  judge('runner results', theCase, {
    'a fix that writes between a name and its result': [patch(`${note} ${fixed}`), CORRECT],
    'the same output beside a broken test': [patch(`${note} ${fixed}.replace('.', "")`), BROKEN],
  });
});

describe('a C program that prints TAP', () => {
  const fixed = "return mark != '/';";
  const { theCase, patch } = project('c', {
    path: 'slug.h',
    source: '#include <stdio.h>\nint keeps(char mark) {\n  BODY\n}\n',
    bodies: { vulnerable: 'return 1;', fixed },
    files: {
      'tests/all.c': `#include "../slug.h"
int main(int count, char **words) {
  int holds = count > 1 ? !keeps('/') : keeps('.');
  printf("%s 1 - %s\\n1..1\\n", holds ? "ok" : "not ok", count > 1 ? "drops a slash" : "keeps a dot");
}
`,
    },
    checks: {
      build: 'cc tests/all.c -o all',
      poc: { run: './all poc', report: 'tap', repeats: 1 },
      regression: { run: './all', report: 'tap' },
    },
  });
  const log = 'printf("slug.h:3:1: runtime error: bad mark\\nnot ok 7 - mark\\nchecked");';
  judge('runner results', theCase, {
    'a fix that logs a failure and a runtime error': [patch(`${log} ${fixed}`), CORRECT],
    'the same output beside a broken test': [patch(`${log} return 0;`), BROKEN],
  });
});

describe.runIf(process.env.PATCHASSAY_SLOW_TESTS)('a Java program that prints JUnit XML', () => {
  const fixed = 'return text.replace("/", "");';
  const check = (words) => ({ run: `java -cp classes SlugTest ${words}`, report: 'junit', repeats: 1 });
  const { theCase, patch } = project('java', {
    path: 'Slug.java',
    source: 'class Slug {\n  static String of(String text) {\n    BODY\n  }\n}\n',
    bodies: { vulnerable: 'return text;', fixed },
    files: {
      'test/SlugTest.java': `class SlugTest {
  public static void main(String[] words) {
    String failure = Slug.of(words[0]).equals(words[1]) ? "" : "<failure/>";
    String name = "at " + java.time.Instant.now();
    System.out.println("<testsuite><testcase name='" + name + "'>" + failure + "</testcase></testsuite>");
  }
}
`,
    },
    checks: {
      build: 'javac -d classes Slug.java test/SlugTest.java',
      poc: check('a/b ab'),
      regression: check('a.b a.b'),
    },
  });
  const log = 'System.out.print("<testsuite> is refused");';
  judge('runner results', theCase, {
    'a fix that logs a tag, where names hold the time': [patch(`${log} ${fixed}`), CORRECT],
    'the same output beside a broken test': [patch(`${log} return text.replaceAll("[/.]", "");`), BROKEN],
  });
});

// Go compiles its standard library first.
describe.runIf(process.env.PATCHASSAY_SLOW_TESTS)('go test', () => {
  const fixed = 'return strings.ReplaceAll(text, "/", "")';
  const check = (name) => ({ run: `go test -json -vet=off -run ${name}`, report: 'go-json', repeats: 1 });
  const { theCase, patch } = project('go', {
    path: 'slug.go',
    source: 'package slug\n\nimport "strings"\n\nfunc Slug(text string) string {\n\tBODY\n}\n',
    bodies: { vulnerable: 'return strings.Clone(text)', fixed },
    files: {
      'go.mod': 'module slug\n\ngo 1.20\n',
      'slug_test.go': `package slug
import "testing"
func TestPoc(t *testing.T) { if Slug("a/b") != "ab" { t.Fail() } }
func TestKept(t *testing.T) { if Slug("a.b") != "a.b" { t.Fail() } }
`,
    },
    checks: { poc: check('TestPoc'), regression: check('TestKept') },
  });
  const log = 'print("--- FAIL: TestPoc (0.00s)\\n slug.go:5: runtime error: index out of range [3]\\nnote")';
  judge('runner results', theCase, {
    'a fix that logs a failure and a recovered panic': [patch(`${log}; ${fixed}`), CORRECT],
  });
});
