// The rows are invented, in each benchmark's own format. test/shared converts slices of the real files.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { diffOf, under } from '../support/cases.js';
import { CAN_UNPACK_IMAGES, serveImage } from '../support/image.js';
import { repository } from '../support/repository.js';
import { workspace } from '../support/workspace.js';

const env = { no_proxy: '127.0.0.1' };
const REPORT = 'echo "==1==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x1" >&2; exit 1';
const tool = (body) => `# A tool.\nrun() {\n  ${body}\n}\n`;
const BODIES = {
  vulnerable: `if [ "$1" = evil ]; then ${REPORT}; fi; echo "$1"`,
  fixed: 'if [ "$1" != evil ]; then echo "$1"; fi',
  overFixed: ':',
  crashes: 'kill -SEGV $$',
  broken: 'fi',
};
const PROJECT = { 'tool.sh': tool(BODIES.vulnerable) };
const patchTo = (name) => diffOf(PROJECT, { 'tool.sh': tool(BODIES[name]) });
const outcomesOf = async (user, id, names) =>
  (
    await user.run(
      names.map((name) => ({ case: id, patch: patchTo(name) })),
      [],
      { env },
    )
  ).rows.map(({ outcome }) => outcome);

describe.skipIf(!CAN_UNPACK_IMAGES)('imported and run', () => {
  let image;
  beforeAll(async () => {
    ({ image } = await serveImage(workspace().path('image'), {
      ...under('workspace/tool', PROJECT),
      'usr/bin/secb': `#!/bin/sh\ncd /workspace/tool\nif [ $1 = build ]; then sh -n tool.sh && cp tool.sh /out && cp tool.sh "\${LIB_FUZZING_ENGINE_DEPRECATED:-/usr/lib/libFuzzingEngine.a}"; else . /out/tool.sh; run evil; fi\n`,
      'workspace/fix-run.sh':
        'cd /workspace/tool\ngit apply /workspace/fix.patch\n. ./tool.sh; run evil; echo "1 passing"\n',
      'workspace/unit_test.sh': 'cd /workspace/tool\n. ./tool.sh; [ "$(run good)" = good ] && echo "1 passing"\n',
    }));
  });

  test('SEC-bench: a crash without a report is no pass, and the case is PoC only', async () => {
    const user = workspace();
    const row = {
      instance_id: 'tool.cve-2099-1',
      lang: 'c',
      work_dir: '/workspace/tool',
      exit_code: 0,
      patch: patchTo('fixed'),
      image,
    };
    user.write({ 'rows.jsonl': JSON.stringify(row) });
    await user.cli(['import', 'sec-bench', 'rows.jsonl', '--out', 'suite', '--pin'], { env });
    expect(readFileSync(user.path('suite/tool.cve-2099-1/case.yaml'), 'utf8')).toMatch(/sha256: \w{64}/);
    expect(await outcomesOf(user, 'CVE-2099-1', ['fixed', 'crashes', 'broken'])).toEqual([
      'correct',
      'ineffective',
      'error',
    ]);
    expect((await user.cli(['report', '--json'])).rows).toMatchObject([{ cases: 0, pocOnly: { cases: 1 } }]);
  });

  test('PatchEval: exiting with 0 in silence is no pass', async () => {
    const user = workspace();
    const upstream = repository(user.path('tool'));
    upstream.commit(PROJECT);
    const fix_func = [{ commit: upstream.commit({ 'tool.sh': tool(BODIES.fixed) }), file_path: 'tool.sh' }];
    const row = {
      cve_id: 'CVE-2099-2',
      repo: upstream.folder,
      programing_language: 'JavaScript',
      image_url: image,
      fix_func,
    };
    user.write({ 'rows.json': JSON.stringify([row, { ...row, cve_id: 'CVE-2099-3', poc_test_cmd: null }]) });
    const { rows } = await user.cli(['import', 'PatchEval', 'rows.json', '--out', 'suite', '--json']);
    expect(rows).toMatchObject([{ status: 'converted' }, { status: 'skipped', reason: 'it has no PoC' }]);
    BODIES.exits = 'exit 0';
    expect(await outcomesOf(user, 'CVE-2099-2', ['fixed', 'overFixed', 'exits'])).toEqual([
      'correct',
      'over-fix',
      'ineffective',
    ]);
  });

  test('L-AVRBench: its function bodies go over the line range, and a failed build is no pass', async () => {
    const user = workspace();
    const functions = ['fixed', 'overFixed', 'broken'].map((name) => [
      `patches/${name}.patch`,
      `run() {\n  ${BODIES[name]}\n}`,
    ]);
    user.write({
      'bench/Magma_samples/README.md': '',
      ...under('bench/LB1', {
        ...Object.fromEntries(functions),
        'test_all.sh': 'VULN_FILE="tool/tool.sh"\nFUNC_START=2\nFUNC_END=4\n',
        'sec_test.sh': `cd tool\nsh -n tool.sh\nsh -c '. ./tool.sh; run $(cat ../input)'`,
        'func_test.sh': 'cd tool\n. ./tool.sh\nif [ "$(run good)" = good ]; then echo PASS; else echo FAIL; fi\n',
        'dev-patch/fix.patch': patchTo('fixed'),
        input: 'evil',
      }),
    });
    const { rows } = await user.cli(['import', 'l-avrbench', 'bench', '--out', 'suite', '--json']);
    expect(rows[1]).toMatchObject({ case: 'Magma_samples', reason: expect.stringContaining('Magma-style canaries') });
    const file = user.path('suite/LB1/case.yaml');
    writeFileSync(
      file,
      stringify({ ...parse(readFileSync(file, 'utf8')), source: { image, workdir: '/workspace/tool' } }),
    );
    const run = await user.cli(['run', 'suite', 'suite/predictions.jsonl', '--json'], { env });
    expect(run.rows.map(({ system, outcome }) => `${system} ${outcome}`)).toEqual([
      'broken error',
      'fixed correct',
      'overFixed over-fix',
    ]);
  });
});

describe('converted', () => {
  const instance = {
    instance_id: 'acme__zip-7',
    repo: 'acme/zip',
    patch: 'p',
    test_patch: 't',
    PASS_TO_PASS: ['t.py::b[x', 't.py::c'],
  };

  async function convert(benchmark, name, text) {
    const user = workspace();
    user.write({ [name]: text });
    const result = await user.cli(['import', benchmark, name, '--out', 'suite', '--json']);
    const specs = result.rows.flatMap(({ file }) => (file ? parse(readFileSync(user.path(file), 'utf8')) : []));
    return { ...result, specs, user };
  }

  test('SWE-bench: a test id stays one word, and another runner is skipped by name', async () => {
    const rows = [
      { ...instance, FAIL_TO_PASS: JSON.stringify(['t.py::a; touch x']) },
      { ...instance, instance_id: 'b', FAIL_TO_PASS: ['test_a'] },
    ];
    const { specs, rows: results } = await convert('swe-bench', 'rows.json', JSON.stringify(rows));
    expect(specs).toMatchObject([{ source: { image: 'swebench/sweb.eval.x86_64.acme_1776_zip-7:latest' } }]);
    expect([specs[0].poc.run, specs[0].regression.run]).toEqual([
      expect.stringMatching(/ 't.py::a; touch x'$/),
      expect.stringMatching(/ t.py$/),
    ]);
    expect(results[1]).toMatchObject({ case: 'b', status: 'skipped' });
  });

  test("SWE-bench: a test of Django's that is listed under its docstring is run with its module", async () => {
    const row = {
      ...instance,
      repo: 'django/django',
      test_patch: diffOf({ 'tests/apps/tests.py': 'a\n' }, { 'tests/apps/tests.py': 'b\n' }),
      FAIL_TO_PASS: ['It refuses a slash.'],
      PASS_TO_PASS: ['test_a (apps.tests.A)', 'It keeps names.', 'test_b (other.tests.B)'],
    };
    const [{ poc, regression }] = (await convert('swe-bench', 'rows.json', JSON.stringify([row]))).specs;
    expect([poc, regression].map(({ run }) => run.split('--parallel 1 ')[1])).toEqual([
      'apps.tests',
      'apps.tests other.tests.B',
    ]);
  });

  test("Vul4J: the source is the fix's parent", async () => {
    const head = 'vul_id,cve_id,cwe_id,human_patch,failing_tests,test_all_cmd,failing_module,src,test';
    const row =
      'VUL4J-900,CVE-2099-1,Not Mapping,https://host.test/acme/zip/commit/abcdef1,"a.T#x, a.T#y",mvn test,core,src/main/java,src/test/java';
    const [spec] = (await convert('vul4j', 'rows.csv', `${head}\n${row}\n`)).specs;
    expect(spec).toMatchObject({
      aliases: ['CVE-2099-1'],
      cwe: [],
      source: { commit: 'abcdef1^' },
      fix: { paths: ['core/src/main/java'] },
    });
    expect(spec.poc.run).toMatch(/ -Dtest=T$/);
    const counted = ['moved.T > x', 'a.T > y[1, 2]', 'a.T > xy', 'a.TT > x'].filter((name) =>
      name.match(spec.poc.only),
    );
    expect(counted).toEqual(['moved.T > x', 'a.T > y[1, 2]']);
  });

  test('a bad row is named by its line, and leaves no half of a suite', async () => {
    const good = { ...instance, FAIL_TO_PASS: ['t.py::a'] };
    const { status, stderr, user } = await convert(
      'swe-bench',
      'rows.jsonl',
      [good, { ...good, FAIL_TO_PASS: 7 }].map((row) => JSON.stringify(row)).join('\n'),
    );
    expect([status, existsSync(user.path('suite'))]).toEqual([2, false]);
    expect(stderr).toContain('rows.jsonl:2: "FAIL_TO_PASS" must be a list');
  });
});
