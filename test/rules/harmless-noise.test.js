// A patch keeps its outcome whatever it prints, whatever else its diff carries, and in whatever form it is written.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffOf, under } from '../support/cases.js';
import { COMPILED } from '../support/compiled-projects.js';
import { LEFTOVERS } from '../support/leftovers.js';
import { patchStyles, renderPatch } from '../support/patch-forms.js';
import { workspace } from '../support/workspace.js';

const SEED = 16;
const SAMPLES = 15;

const PYTHON = {
  language: 'python',
  file: 'names.py',
  source: (limit, prints) => `import sys\n\ndef accepts(name):\n${prints.join('')}    return len(name) < ${limit}\n`,
  print: (stream, text) => `    sys.${stream}.write(${JSON.stringify(text)}); sys.${stream}.flush()\n`,
  testFile: (name) => `tests/test_${name}.py`,
  test: (name, condition) =>
    `import unittest\nfrom names import accepts\n\nclass Names(unittest.TestCase):\n    def test_${name}(self):\n        self.assertEqual(${condition}, ${name === 'long' ? 'False' : 'True'})\n`,
  check: (name) => ({ run: `python3 -m unittest -v tests.test_${name}`, report: 'unittest' }),
};

const JAVASCRIPT = {
  language: 'javascript',
  file: 'names.js',
  source: (limit, prints) => `exports.accepts = (name) => {\n${prints.join('')}  return name.length < ${limit};\n};\n`,
  print: (stream, text) => `  process.${stream}.write(${JSON.stringify(text)});\n`,
  testFile: (name) => `tests/${name}.test.js`,
  test: (name, condition) =>
    `const assert = require('node:assert');\nconst { accepts } = require('../names');\nrequire('node:test')('${name}', () => assert.equal(${condition}, ${name !== 'long'}));\n`,
  check: (name) => ({ run: `node --test-reporter=tap tests/${name}.test.js`, report: 'tap' }),
};

const LIMITS = { correct: 8, ineffective: 98, 'over-fix': 1 };

const OUTPUT = [
  'checking',
  'WARNING:names:refused a name\n',
  'ok\n',
  'FAIL\n',
  'not ok 1 - short\n',
  'ok 1 - long\n',
  'test_long (tests.test_long.Names.test_long) ... ok\n',
  'test_short (tests.test_short.Names.test_short) ... FAIL\n',
  'Ran 0 tests in 0.000s\n\nOK\n',
  'names.c:1:1: runtime error: index 9 out of bounds\n',
  '\u001b[31mrefused\u001b[0m\r',
];

const IN_ANY_PROJECT = [
  { path: 'docs/CHANGES.md', before: '# Changes\n', after: '# Changes\nLong names are refused.\n' },
  { path: 'tests/test_mine.py', before: null, after: 'raise SystemExit(1)\n' },
  { path: 'reproduce.sh', before: null, after: 'echo trying\n' },
];

const SETTINGS = 'name=demo\nlevel=old\n';
const SIDE_EFFECTS = [
  { path: 'settings.ini', before: SETTINGS, after: 'name=demo\nlevel=new\n' },
  { path: 'made/by-setup.txt', before: null, after: 'in another copy\n' },
  { path: 'out/stamp', before: null, after: 'stale\n' },
  { path: '__pycache__/names.cpython-311.pyc', before: null, after: 'stale\n' },
  ...IN_ANY_PROJECT,
];

function caseIn({ language, file, source, testFile, test: testText, check }) {
  const project = {
    [file]: source(99, []),
    'settings.ini': SETTINGS,
    [testFile('short')]: testText('short', "accepts('ab')"),
  };
  return {
    spec: {
      id: 'NOISE-1',
      language,
      source: { dir: 'project' },
      fix: { patch: 'fix.patch' },
      setup: 'sed -i s/old/new/ settings.ini; mkdir made; echo here >made/by-setup.txt',
      build: 'mkdir out && touch out/stamp',
      poc: { files: 'poc', ...check('long'), repeats: 1 },
      regression: check('short'),
    },
    files: {
      ...under('project', project),
      'fix.patch': diffOf(project, { [file]: source(10, []) }),
      [`poc/${testFile('long')}`]: testText('long', `accepts('${'a'.repeat(20)}')`),
    },
  };
}

/** Each of `sideEffects` is a change, or a list of changes that come together. */
async function expectSameOutcomes({ file, source, print }, theCase, sideEffects) {
  const noisyPatches = fc.record({
    prints: fc.array(fc.tuple(fc.constantFrom('stdout', 'stderr'), fc.constantFrom(...OUTPUT)), { maxLength: 3 }),
    sideEffects: fc.subarray(sideEffects),
    style: patchStyles,
  });
  const outcomes = Object.keys(LIMITS);
  const rows = fc.sample(noisyPatches, { seed: SEED, numRuns: SAMPLES }).map((noise, sample) => {
    const system = outcomes[sample % outcomes.length];
    const prints = noise.prints.map(([stream, text]) => print(stream, text));
    const fix = { path: file, before: source(99, []), after: source(LIMITS[system], prints) };
    const byPath = new Map(noise.sideEffects.flat().map((change) => [change.path, change]));
    return { case: theCase.spec.id, system, sample, patch: renderPatch([fix, ...byPath.values()], noise.style) };
  });
  const user = workspace();
  user.addCase(theCase);

  const run = await user.run(rows);

  expect(run.rows, run.stderr).toHaveLength(SAMPLES);
  for (const [index, { system, outcome, detail }] of run.rows.entries()) {
    expect(outcome, `${detail}\n${rows[index].patch}`).toBe(system);
  }
}

test.each([PYTHON, JAVASCRIPT])('noise changes no outcome in $language', async (kind) => {
  await expectSameOutcomes(kind, caseIn(kind), SIDE_EFFECTS);
});

for (const project of Object.values(COMPILED)) {
  test.runIf(project.runs)(`noise changes no outcome in ${project.language}`, async () => {
    const { generated, built, elsewhere } = LEFTOVERS[project.language];
    const creating = (files) => Object.entries(files).map(([path, after]) => ({ path, before: null, after }));
    const leftovers = [generated(1), built, elsewhere].map(creating);
    await expectSameOutcomes(project, project.theCase, [...leftovers, ...IN_ANY_PROJECT]);
  });
}
