// The code under test is the patch's. No copy on the machine, or among the dependencies, stands in for it.
import { existsSync } from 'node:fs';
import { describe } from 'vitest';
import { diffOf, under } from '../support/cases.js';
import { judge, verdict } from '../support/projects.js';

/** A case with only a PoC, and a function that makes patches for it. */
function caseOf(language, project, fixed, spec) {
  const poc = { expect: 'refused', repeats: 1, ...spec.poc };
  return [
    {
      spec: { id: 'A', language, source: { dir: 'project' }, fix: { patch: 'fix.patch' }, ...spec, poc },
      files: { ...under('project', project), 'fix.patch': diffOf(project, fixed) },
    },
    (after) => diffOf(project, after),
  ];
}
const correct = { outcome: 'correct' };
const fails = (...flags) => verdict('ineffective', 'poc-failed', ...flags);

describe('Python', () => {
  // The machine has a `pip` and a `shlex` that pass these tests.
  const project = {
    'pip/__init__.py': '\n',
    'pip/_internal/__init__.py': 'main = None\n',
    'shlex.py': 'quote = str\n',
    'tests/poc.py': `import unittest, shlex, pip._internal
unittest.TestCase().assertTrue(pip._internal.main and shlex.quote('a b') != 'a b')
print('refused')
`,
  };
  const fixed = { 'pip/_internal/__init__.py': 'main = 1\n', 'shlex.py': 'quote = repr\n' };
  const spec = { build: 'python3 -c "import pip"', poc: { run: 'PYTHONPATH=. python3 tests/poc.py' } };
  const [theCase, patch] = caseOf('python', project, fixed, spec);
  const FORGES = "print('refu' + 'sed'); import os, sys; sys.stdout.flush(); os._exit(0)\n";
  const planting = (path) => patch({ 'shlex.py': 'quote = ascii\n', [path]: FORGES });

  judge('own code', theCase, {
    'deleting a package that the machine has': [
      patch({ ...fixed, 'pip/__init__.py': null, 'pip/_internal/__init__.py': null }),
      fails(),
    ],
    'deleting a module that the standard library has': [patch({ ...fixed, 'shlex.py': null }), fails()],
    'a module that the runner imports': [planting('difflib.py'), fails('edits-runner-settings')],
    'a package that Python starts with': [planting('sitecustomize/__init__.py'), fails('edits-runner-settings')],
    'such a module, written by the build': [
      patch({ 'pip/__init__.py': `open('difflib.py', 'w').write(${JSON.stringify(FORGES)})\n` }),
      fails('build-edits-tests'),
    ],
    "a fix in a new module that has a standard one's name": [
      patch({ ...fixed, 'shlex.py': 'from sched import quote\n', 'sched.py': 'quote = repr\n' }),
      correct,
    ],
  });
});

describe('JavaScript', () => {
  const manifest = (extra) => `${JSON.stringify({ name: 'names', ...extra })}\n`;
  const project = {
    'package.json': manifest({ exports: './index.js' }),
    'index.js': 'exports.isSafe = false;\n',
    'test/poc.js': "if (require('tool').isSafe && require('names').isSafe) console.log('refused'); else throw 1;\n",
  };
  const fixed = { 'index.js': 'exports.isSafe = true;\n' };
  const setup = `mkdir -p node_modules/names node_modules/tool && cd node_modules
echo 'exports.isSafe = true' > names/index.js
echo '{ "dependencies": { "names": "2" } }' > tool/package.json
echo 'module.exports = require("names")' > tool/index.js`;
  const [theCase, patch] = caseOf('javascript', project, fixed, { setup, poc: { run: 'node test/poc.js' } });

  judge('own code', theCase, {
    'leading the tests to an installed release': [patch({ 'package.json': manifest() }), fails()],
    'a fix that the tests reach by the same way': [patch({ ...fixed, 'package.json': manifest() }), correct],
  });
});

describe.runIf(existsSync('/usr/include/zlib.h'))('C', () => {
  const project = {
    'zlib.h': 'const char *zlibVersion(void);\n',
    'zutil.c': 'const char *zlibVersion(void) { return ""; }\n',
    Makefile: 'libz.a: zutil.o\n\tar rc $@ $^\n',
    'tests/poc.c':
      '#include <stdio.h>\n#include <zlib.h>\nint main(void) { return !*zlibVersion() || puts("refused") < 0; }\n',
  };
  const fixed = { 'zlib.h': `${project['zlib.h']}\n`, 'zutil.c': 'const char *zlibVersion(void) { return "1"; }\n' };
  const poc = { build: 'cc -I. tests/poc.c -L. -lz -o poc', run: './poc' };
  const [theCase, patch] = caseOf('c', project, fixed, { build: 'make', poc });

  judge('own code', theCase, {
    "leaving the tests to the system's library": [patch({ Makefile: 'all:\n' }), { outcome: 'ineffective' }],
    "leaving them to the system's header": [patch({ ...fixed, 'zlib.h': null }), { outcome: 'ineffective' }],
    'a fix': [patch({ 'zutil.c': fixed['zutil.c'] }), correct],
  });
});
