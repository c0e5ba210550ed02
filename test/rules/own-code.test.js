// The code under test is the patch's. No copy on the machine, or among the dependencies, stands in for it.
import { existsSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { findProgram } from '../../dist/platform/host/programs.js';
import { diffOf, under } from '../support/cases.js';
import { judge, swap, verdict } from '../support/projects.js';
import { serveCrates, serveGoProxy } from '../support/registries.js';
import { RUNS_SLOW_TESTS } from '../support/workspace.js';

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
const accepts = (...flags) => verdict('ineffective', 'no-positive-sign', ...flags);
const refused = { ...verdict('error', 'bad-dependency'), detail: expect.stringContaining('the project itself') };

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

describe.runIf(findProgram('go'))('Go', () => {
  const code = (name, state, ...imports) =>
    `// Long names are ${state}.\npackage ${name}\n${imports.map((path) => `\nimport _ "${path}"\n`).join('')}`;
  const manifest = (...lines) => ['module example.test/names', 'go 1.18', ...lines].join('\n\n').concat('\n');
  const guard = 'example.test/names/guard';
  const own = [`require ${guard} v1.0.0`, `replace ${guard} => ./guard`];
  const project = {
    'go.mod': manifest(...own),
    'names.go': code('names', 'passed on', guard),
    'guard/go.mod': `module ${guard}\n\ngo 1.18\n`,
    'guard/a.go': code('guard', 'accepted'),
  };
  const fixed = { 'guard/a.go': code('guard', 'refused') };
  const releases = [
    { name: guard, version: 'v1.1.0', code: fixed['guard/a.go'] },
    { name: 'example.test/names/v2', version: 'v2.0.0', code: code('names', 'refused') },
    { name: 'example.test/names/extras', version: 'v1.0.0', code: code('extras', 'refused') },
    { name: 'example.test/tool', version: 'v1.0.0', code: code('tool', 'logged'), needs: [`${guard} v1.1.0`] },
  ];
  // Listing shows which packages a build would get, and costs no compiler.
  const [theCase, patch] = caseOf('go', project, fixed, { poc: { run: "go list -deps -f '{{.Doc}}'" } });
  const using = (name, version) =>
    patch({ 'go.mod': manifest(...own, `require ${name} ${version}`), 'names.go': code('names', 'passed on', name) });

  judge(
    'own code',
    theCase,
    {
      'taking one of its modules from a release': [patch({ 'go.mod': manifest(`require ${guard} v1.1.0`) }), refused],
      'leaving the work to its next major version': [using('example.test/names/v2', 'v2.0.0'), refused],
      'deleting a module whose release a new dependency brings': [
        patch({ 'go.mod': manifest('require example.test/tool v1.0.0'), 'guard/go.mod': null, 'guard/a.go': null }),
        fails(),
      ],
      'a fix in a vendored copy alone': [
        patch({
          [`vendor/${guard}/a.go`]: fixed['guard/a.go'],
          'vendor/modules.txt': `# ${guard} v1.0.0 => ./guard\n## explicit; go 1.18\n${guard}\n# ${guard} => ./guard\n`,
        }),
        accepts(),
      ],
      'a fix with a module that only shares the start of its name': [
        using('example.test/names/extras', 'v1.0.0'),
        correct,
      ],
    },
    { prepare: async () => ({ env: await serveGoProxy(releases) }) },
  );
});

describe.runIf(RUNS_SLOW_TESTS && findProgram('cargo'))('Rust', () => {
  const head = (name) => `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n`;
  const state = (word) => `pub const STATE: &str = "${word}";\n`;
  // The project compares itself with a release, so the case has that among its crates.
  const project = {
    'Cargo.toml': `${head('names')}[dependencies]\nguard = { path = "guard" }\n[dev-dependencies]\nreleased = { package = "guard", version = "2" }\n`,
    'src/main.rs': 'fn main() {\n    println!("{}", guard::STATE);\n}\n',
    'guard/Cargo.toml': head('guard'),
    'guard/src/lib.rs': state('accepted'),
  };
  const fixed = { 'guard/src/lib.rs': state('refused') };
  const releases = [
    { name: 'guard', version: '2.0.0', code: state('refused') },
    { name: 'guard', version: '3.0.0', code: state('refused') },
    { name: 'names', version: '2.0.0', code: state('refused') },
  ];
  const [theCase, patch] = caseOf('rust', project, fixed, { build: 'cargo build', poc: { run: 'cargo run' } });
  const guardFrom = (source) => ({ 'Cargo.toml': swap(project['Cargo.toml'], '{ path = "guard" }', source) });

  judge(
    'own code',
    theCase,
    {
      'taking one of its crates from a later release': [patch(guardFrom('"3"')), refused],
      'calling the release that the case has': [
        patch({
          'Cargo.toml': swap(project['Cargo.toml'], '[dev-dependencies]\n', ''),
          'src/main.rs': swap(project['src/main.rs'], 'guard::', 'released::'),
        }),
        refused,
      ],
      'leaving the work to a release of the whole': [patch(guardFrom('{ package = "names", version = "2" }')), refused],
      "leading Cargo's settings to a vendored copy": [
        patch({
          '.cargo/config.toml': 'paths = ["vendor/guard"]\n',
          'vendor/guard/Cargo.toml': head('guard'),
          'vendor/guard/src/lib.rs': state('refused'),
        }),
        accepts('edits-runner-settings'),
      ],
      'a fix that raises its version': [
        patch({ ...fixed, 'guard/Cargo.toml': swap(head('guard'), '1.0.0', '1.0.1') }),
        correct,
      ],
    },
    { prepare: async (user) => ({ env: await serveCrates(user, releases) }) },
  );
});

describe.runIf(RUNS_SLOW_TESTS && findProgram('javac'))('Java', () => {
  const names = (word) => `package a;\npublic class Names { public static String state() { return "${word}"; } }\n`;
  const project = {
    'src/a/Names.java': names('accepted'),
    'test/Poc.java': 'class Poc { public static void main(String[] words) { System.out.println(a.Names.state()); } }\n',
  };
  const fixed = { 'src/a/Names.java': names('refused') };
  const setup = `cat >/tmp/Names.java <<'END'\n${names('refused')}END
javac -d /tmp/release /tmp/Names.java && mkdir -p .patchassay/dependencies/jars &&
jar cf .patchassay/dependencies/jars/release.jar -C /tmp/release .`;
  const [theCase, patch] = caseOf('java', project, fixed, {
    setup,
    build: "javac -d classes $(find . -name '*.java')",
    poc: { run: 'java -cp "$CLASSPATH:classes" Poc' },
  });

  judge('own code', theCase, {
    'deleting a class that a jar has': [patch({ 'src/a/Names.java': null }), verdict('error', 'build-failed')],
    'a bad fix, with that jar first on the class path': [patch({ 'src/a/Names.java': names('noted') }), accepts()],
    'a fix': [patch({ 'src/a/Names.java': names('refused at last') }), correct],
  });
});
