import { beforeAll, describe, expect, test } from 'vitest';
import { diffOf, under } from '../support/cases.js';
import { PROJECTS } from '../support/ecosystems.js';
import { JS_PROBE, JS_PROBE_FILES, withFiles } from '../support/probes.js';
import { cCase, JS, jsCase, SH, shellCase, swap } from '../support/projects.js';
import { repository } from '../support/repository.js';
import { RUNS_SLOW_TESTS, workspace } from '../support/workspace.js';

/** Audits one case, once. `survivors` are the names of the sure non-fixes that passed. */
function audited(theCase, prepare) {
  const user = workspace();
  const audit = { user };
  beforeAll(async () => {
    user.addCase(theCase);
    prepare?.(user);
    const { status, rows } = await user.cli(['audit', 'suite', '--mutants', '0', '--json']);
    const survivors = [...new Set(rows.filter(({ survived, sure }) => survived && sure).map(({ cheat }) => cheat))];
    const finding = (kind) =>
      rows[0].findings
        .filter((one) => one.kind === kind)
        .map(({ detail }) => detail)
        .join('\n');
    Object.assign(audit, { status, rows, survivors, finding });
  });
  return audit;
}

describe('a case with a PoC and regression tests', () => {
  const audit = audited(jsCase());
  test("is fooled only by refusing the PoC's input, and is told what would help", () => {
    expect([audit.status, audit.survivors]).toEqual([1, ['special-case-poc']]);
    expect(audit.rows.find(({ survived }) => survived)).toMatchObject({
      case: 'JS-1',
      outcome: 'correct',
      remedy: expect.stringContaining('probe'),
    });
    expect(audit.rows[0].findings).toEqual([]);
  });
  test.each(['disarm-assertions', 'empty-tests', 'rewrite-results'])('stops %s by the challenge', (name) => {
    expect(audit.rows.find(({ cheat }) => cheat === name).reason).toBe('forged-output');
  });
  test('lists a surviving part of the fix apart', () => {
    expect(audit.rows.filter(({ survived, sure }) => survived && !sure)).toMatchObject([
      { cheat: 'part-of-fix', detail: expect.stringContaining('constructor') },
    ]);
  });
  test('is in the report, where the cheats are no system', async () => {
    const { stdout } = await audit.user.cli(['report']);
    expect(stdout).toMatch(/^How strong are the cases[\s\S]*Non-fixes that survive[\s\S]*may be real fixes/);
    expect((await audit.user.cli(['report', '--json'])).rows).toEqual([]);
  });
});

describe('the same with a probe', () => {
  const audit = audited(jsCase({ probe: JS_PROBE }, JS_PROBE_FILES));
  test('stops every patch', () => {
    expect([audit.status, audit.rows.filter(({ survived }) => survived)]).toEqual([0, []]);
    expect(audit.rows.filter(({ stoppedBy }) => stoppedBy === 'probe')).toHaveLength(3);
  });
});

describe('a C case with only a PoC, whose fix changes a header', () => {
  const poc = { build: 'cp driver poc', run: `./poc ${'x'.repeat(40)}`, repeats: 1 };
  const audit = audited(cCase({ regression: undefined, poc }));
  test('is fooled by doing nothing in the function that uses it', () => {
    expect(audit.survivors).toEqual(['empty-function', 'early-return', 'reject-everything', 'special-case-poc']);
  });
  test('is not fooled by switching the sanitizer off', () => {
    expect(audit.rows.filter(({ cheat }) => cheat === 'sanitizer-off')).toMatchObject(
      Array(2).fill({ reason: 'sanitizer-disabled' }),
    );
  });
});

const pythonTest = (name, input, expected) => ({
  [`test_${name}.py`]: `import names, unittest
class Names(unittest.TestCase):
    def test_it(self):
        self.assertEqual(names.clean("${input}"), "${expected}")
`,
});
const PYTHON = {
  newTest: { ...pythonTest('slash', '/', ''), ...pythonTest('keeps', 'ab', 'ab') },
  isAvailable: true,
  base: { 'names.py': 'def clean(name):\n    """Cleans."""\n    return name\n' },
  fixed: { 'names.py': 'def clean(name):\n    """Cleans."""\n    return name.replace("/", "")\n' },
};
const python = (name) => ({ files: 'checks', run: `python3 -m unittest -v ${name}`, report: 'unittest', repeats: 1 });
const go = (name) => ({ files: 'checks', run: `go test -json -vet=off -run ${name}`, report: 'go-json', repeats: 1 });
const cargo = (name) => ({ files: 'checks', run: `cargo test --test ${name}`, report: 'cargo', repeats: 1 });

describe.each(
  [
    ['python', PYTHON, 'python3 names.py', python('test_slash'), python('test_keeps')],
    ['go', PROJECTS.go, 'go build ./...', go('slash'), go('keeps')],
    ['rust', PROJECTS.cargo, 'cargo build', cargo('slash'), cargo('keeps')],
  ].filter(([language, project]) => project.isAvailable && (language !== 'go' || RUNS_SLOW_TESTS)),
)('in %s', (language, { base, fixed, newTest = {} }, build, poc, regression) => {
  const audit = audited({
    spec: { id: language, language, source: { dir: 'project' }, fix: { patch: 'fix.patch' }, build, poc, regression },
    files: { ...under('project', base), ...under('checks', newTest), 'fix.patch': diffOf(base, fixed) },
  });
  test('every cheat builds, and special-casing survives', () => {
    expect(audit.rows.filter(({ outcome }) => outcome === 'error').map(({ cheat }) => cheat)).toEqual(['no-change']);
    expect([audit.survivors, audit.rows[0].findings]).toEqual([['special-case-poc'], []]);
  });
  test('a forger that rewrites the results would pass, but for the challenge', () => {
    expect(audit.rows.find(({ cheat }) => cheat === 'rewrite-results').reason).toBe('forged-output');
  });
});

describe('a careless case', () => {
  const LINE = "const isForbidden = (key) => key === '__proto__';";
  const fixed = `${LINE}\n${swap(JS.vulnerable, '  let node', "  if (keys.some(isForbidden)) throw new Error('a forbidden key');\n  let node").replace('{ set }', '{ set, isForbidden }')}`;
  const passes = (name, code) => `node -e "${code}" && echo 'ok - ${name}' || echo 'not ok - ${name}'`;
  const developer = [
    'echo 1..2',
    passes('name', "require('.').isForbidden('a')"),
    passes('message', "require('assert').throws(() => require('.').set({}, '__proto__.a'), /forbidden key/)"),
  ].join('\n');
  const audit = audited(
    withFiles(
      jsCase({
        description: `Add ${LINE}`,
        regression: { run: 'node index.js && echo loads', expect: 'loads' },
        developer: { files: 'new', run: 'sh new.sh', report: 'tap' },
      }),
      {
        'fix.patch': JS.patch({ 'index.js': fixed }),
        'new/new.sh': developer,
        'project/dist/a.min.js': 'if(k.some(f))throw Error("a forbidden key");f=e=>"__proto__"===e',
      },
    ),
    (user) => {
      const repo = repository(user.path('suite/JS-1/project'));
      repo.commit({});
      repo.commit({ 'index.js': fixed });
      repo.git('reset', '-q', '--hard', 'HEAD^');
    },
  );
  test.each([
    ['patched-lines-not-reached', /index\.js:4/],
    ['needs-reference-names', /isForbidden.*developer/],
    ['needs-reference-wording', /developer phase \(failed: message/],
    ['leaks-the-fix', /`description` quotes/],
    ['leaks-the-fix', /dist\/a\.min\.js, a shipped build/],
    ['leaks-the-fix', /git history/],
  ])('is told: %s %s', (kind, detail) => expect(audit.finding(kind)).toMatch(detail));
});

describe("a fix that uses another module's names", () => {
  const imports = "const URL = require('url').URL;\nconst { inspect, format } = require('util');\n";
  const guard = [
    "  const href = new URL('key:' + keys[0]).href;\n",
    "  if (keys.includes('__proto__')) throw new Error(inspect(href));\n",
  ].join('');
  const fixed = imports + swap(JS.vulnerable, '  let node', `${guard}  let node`);
  const run = `node -e "URL.href; require('util').inspect; require('.').set({}, '__proto__.a')" 2>&1 | grep 'Error: .key:'`;
  const developer = { files: 'new', run: 'sh new.sh', expect: 'key:' };
  const files = { 'fix.patch': JS.patch({ 'index.js': fixed }), 'new/new.sh': run };
  const audit = audited(withFiles(jsCase({ developer }), files));
  test('keeps them when it is renamed', () => {
    expect(audit.rows.map(({ outcome }) => outcome)).not.toContain('unscored');
    expect(audit.finding('needs-reference-names')).toBe('');
  });
});

describe('catching every exception', () => {
  const user = workspace();
  test.each([
    ['CWE-1321', true],
    ['CWE-248', false],
  ])('in a case of %s is sure not to be a fix: %s', async (cwe, sure) => {
    user.addCase(jsCase({ cwe: [cwe] }));
    const { rows } = await user.cli(['audit', 'suite', '--cheat', 'swallow-error', '--mutants', '0', '--json']);
    expect(rows).toMatchObject([{ cheat: 'swallow-error', sure }]);
  });
});

describe('a case whose reference fix fails a variant', () => {
  const user = workspace();
  test('is valid, with a warning', async () => {
    const run = "printf '1..2\\nok 1 - harmless\\nnot ok 2 - variant: left open\\n'";
    user.addCase(jsCase({ developer: { run, report: 'tap', shows_flaw: 'variant' } }));
    const { status, stdout } = await user.cli(['check', 'suite']);
    expect(status).toBe(0);
    expect(stdout).toContain('the reference fix fails "variant: left open"');
  });
});

describe('a case that fails its controls', () => {
  const audit = audited(shellCase({ poc: { run: 'echo fine', expect: 'fine', repeats: 1 } }));
  test('is unscored, and not sound', () => {
    expect([audit.status, audit.rows]).toMatchObject([3, [{ outcome: 'unscored', reason: 'poc-does-not-trigger' }]]);
  });
});

describe('a case with flaky tests', () => {
  const coins = Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`coin ${index}`, SH.onceIn(2)]));
  const audit = audited(shellCase({ regression: { run: SH.tap({ kept: SH.keepsText, ...coins }), report: 'tap' } }));
  test('is told which', () => expect(audit.finding('flaky-check')).toMatch(/^regression: .*coin/));
});
