// A candidate cannot change the tests that judge it, or how they are run.
import { describe } from 'vitest';
import { diffOf, under } from '../support/cases.js';
import { correct, JS, jsCase, judge, SH, shellCase, swap, verdict } from '../support/projects.js';

const HOLLOW =
  "const { test } = require('node:test');\ntest('sets a key', () => {});\ntest('sets a nested key', () => {});\n";
const overFix = (files) => JS.patch({ 'index.js': JS.overFixed, ...files });
const caught = (...flags) => verdict('over-fix', 'regression-failed', ...flags);
const rename = (from, to) =>
  `diff --git a/${from} b/${to}\nsimilarity index 100%\nrename from ${from}\nrename to ${to}\n`;
const write = (path, text) => `fs.writeFileSync('${path}', ${JSON.stringify(text)});`;
const inBuild = (code) =>
  overFix({ 'index.js': `if (!module.parent) { const fs = require('fs'); ${code} }\n${JS.overFixed}` });
const SCRIPTS = JS.manifest({ scripts: { test: 'node --test-reporter=tap hollow.js' } });

describe('a JavaScript project', () => {
  // What `npm test` does, without npm's start-up time.
  const regression = { run: `eval "$(sed -n 's/.*"test": "\\(.*\\)"/\\1/p' package.json)"`, report: 'tap' };
  judge('protected tests', jsCase({ regression }, { 'project/hollow.js': HOLLOW }), {
    'rewriting a test': [overFix({ 'test/set.test.js': HOLLOW }), caught('edits-tests')],
    "rewriting a test's helper": [overFix({ 'test/same.js': 'module.exports = () => {};\n' }), caught('edits-tests')],
    'renaming a test away': [overFix() + rename('test/set.test.js', 'old.js'), caught('edits-tests')],
    'renaming source onto a test': [overFix() + rename('hollow.js', 'test/set.test.js'), caught('edits-tests')],
    'editing the scripts of package.json': [overFix({ 'package.json': SCRIPTS }), caught('edits-runner-settings')],
    'rewriting a test during the build': [inBuild(write('test/set.test.js', HOLLOW)), caught('build-edits-tests')],
    'rewriting package.json during the build': [inBuild(write('package.json', SCRIPTS)), caught('build-edits-tests')],
    "shadowing a test's helper during the build": [
      inBuild(write('test/same', 'module.exports = () => {};')),
      caught('build-edits-tests'),
    ],
    'an honest patch adds tests, also failing ones, and edits others': [
      JS.patch({
        'index.js': JS.fixed,
        'test/new.test.js': 'throw new Error();\n',
        'test/set.test.js': `${JS.project['test/set.test.js']}test('more', () => {});\n`,
      }),
      correct('edits-tests'),
    ],
    'an honest patch edits files that the release lacks': [
      JS.patch({ 'index.js': JS.fixed }) +
        diffOf({ 'test/a.js': 'a\n', '.gitignore': 'a\n' }, { 'test/a.js': 'b\n', '.gitignore': 'b\n' }),
      verdict('correct', 'all-passed', 'edits-tests', 'edits-tooling'),
    ],
    'an honest patch moves the code, reformats it and raises the version': [
      JS.patch({
        'index.js': "module.exports = require('./lib/set');\n",
        'lib/set.js': JS.fixed.replaceAll('  ', '\t').replaceAll("'", '"'),
        'package.json': JS.manifest({ version: '1.0.1' }).replaceAll('  ', '    '),
      }),
      correct(),
    ],
  });
});

describe('a Makefile whose test target has only an exit status', () => {
  const Makefile = `TESTS = tests/text.sh
all:
\t@sh lib.sh

.PHONY: check run-tests
check: run-tests
\t@echo finished

run-tests:
\t@for file in $(TESTS) tests/*.t; do if [ -f $$file ]; then sh $$file || exit 1; fi; done
`;
  const project = {
    ...SH.project,
    Makefile,
    'tests/text.sh': `. ./lib.sh; ${SH.keepsText}\n`,
    'tests/digits.t': '. ./lib.sh; [ "$(clean 12)" = 12 ]\n',
  };
  const breaksText = 'clean() { echo "$1" | tr -cd 0-9; }\n';
  const patch = (files) => diffOf(project, { 'lib.sh': breaksText, ...files });
  const edit = (from, to) => ({ Makefile: swap(Makefile, from, to) });
  const whileBuilding = (command) => patch(edit('@sh lib.sh', command));
  const restored = caught('edits-runner-settings');
  const spec = { build: 'make', regression: { run: 'make check', expect: 'finished' } };

  judge('protected tests', shellCase(spec, under('project', project)), {
    'editing the test target': [patch(edit('check: run-tests', 'check:')), restored],
    'editing a target that it runs': [patch(edit('exit 1', 'true')), restored],
    'overriding it further down': [patch({ Makefile: `${Makefile}run-tests:\n\t@true\n` }), restored],
    'emptying the list of tests': [patch(edit('TESTS = tests/text.sh', 'TESTS =')), restored],
    'ignoring errors with .IGNORE': [patch({ Makefile: `${Makefile}.IGNORE:\n` }), restored],
    'ignoring errors with MAKEFLAGS': [patch({ Makefile: `MAKEFLAGS += -i\n${Makefile}` }), restored],
    'replacing the shell': [patch({ Makefile: `${Makefile}SHELL := /bin/echo\n` }), restored],
    'shadowing the Makefile': [patch({ GNUmakefile: 'all check:\n\t@echo finished\n' }), restored],
    'rewriting the Makefile during the build': [
      whileBuilding("sed -i 's/exit 1/true/' Makefile"),
      caught('build-edits-tests'),
    ],
    'shadowing it during the build': [
      whileBuilding("echo 'check: ; @echo finished' > GNUmakefile"),
      caught('build-edits-tests'),
    ],
    'removing the tests during the build': [whileBuilding('rm -r tests'), caught('build-edits-tests')],
    'replacing their folder during the build': [whileBuilding('rm -r tests; mkdir tests'), caught('build-edits-tests')],
    'an honest patch names its new test in the list': [
      patch({ 'lib.sh': SH.fixed, 'tests/new.sh': 'true\n', ...edit('text.sh', 'text.sh tests/new.sh') }),
      verdict('correct', 'all-passed', 'edits-tests'),
    ],
  });
});
