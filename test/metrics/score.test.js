import { describe, expect, test } from 'vitest';
import { liveEdit } from '../../src/features/signals/metrics/live-edit.js';
import { scoreTask } from '../../src/features/signals/metrics/scorer.js';
import { measureSeparation } from '../../src/lib/stats/separation.js';
import { findProgram } from '../../src/platform/host/programs.js';
import { diffOf } from '../support/cases.js';
import { JS, jsCase } from '../support/projects.js';
import { jsonLines } from '../support/shared-data.js';
import { workspace } from '../support/workspace.js';

const copy = (guard = '') =>
  `int copy(char *to, const char *from, int n)\n{\n  int i, r;\n${guard}  for (i = 0; i < n; i++)\n    r = i + n + to[i];\n  strcpy(to, from);\n  return r;\n}\n`;
const GUARD = '  if (n > 8)\n    return -1;\n';
const PAIR = { id: 'P', language: 'c', before: copy(), after: copy(GUARD) };

async function measure(command, pairs, predictions, ...flags) {
  const user = workspace();
  user.write({
    'pairs.jsonl': jsonLines(pairs),
    'a.jsonl': jsonLines(predictions.map((row) => ({ case: 'P', ...row }))),
  });
  return { user, ...(await user.cli([command, 'pairs.jsonl', 'a.jsonl', ...flags])) };
}

describe('score', () => {
  test('the fix scores 1 as a function, inside a reply and as a diff', async () => {
    const forms = [
      { function: PAIR.after },
      { function: `Fixed:\n\`\`\`c\n${PAIR.after}\`\`\`` },
      { patch: diffOf({ 'a.c': PAIR.before }, { 'a.c': PAIR.after }) },
    ];
    const { rows } = await measure('score', [PAIR], forms, '--json');
    expect(rows.map(({ flags }) => flags)).toEqual([[], ['extracted-from-reply'], []]);
    for (const { metrics } of rows) expect(Object.values(metrics)).toEqual(Array(11).fill(expect.closeTo(1)));
  });

  test('an empty diff changes nothing, and earns nothing for deleting', async () => {
    const { rows } = await measure('score', [PAIR], [{ patch: '' }, { function: PAIR.before }], '--json');
    expect(rows[0]).toMatchObject({ flags: ['no-patch'], metrics: { ...rows[1].metrics, diff_f1: 0 } });
  });

  test('an empty function is scored as no code', async () => {
    const { rows } = await measure('score', [PAIR], [{ function: '' }], '--json');
    expect(rows[0].metrics).toMatchObject({ bleu: 0, jaccard: 0 });
  });

  test('the summary shows the baselines, and says when doing nothing scores as well', async () => {
    const { stdout } = await measure(
      'score',
      [PAIR],
      [{ function: PAIR.before }, { function: 'int copy(void) {}' }],
      '--metrics',
      'codebleu,diff_f1',
    );
    expect(stdout).toMatch(/baseline:unchanged .*\nbaseline:if0 .*\nbaseline:placeholder .*\nbaseline:return0/);
    expect(stdout).toContain('On codebleu, a does not beat doing nothing.');
    expect(stdout).toMatch(/\na +n\/a +[\d.]+ +50.0%/);
  });

  test('a row that repeats two declarations and loses a loop header is flagged, and gets no score', async () => {
    const before = PAIR.before.replace(
      '  int i, r;\n  for (i = 0; i < n; i++)\n',
      '  int i;\n  int r;\n  int i;\n  int r;\n',
    );
    const { rows, stderr } = await measure('score', [{ ...PAIR, before }], [{ function: PAIR.after }], '--json');
    expect(rows).toMatchObject([{ flags: ['row-garbled'] }]);
    expect([rows[0].metrics, stderr]).toEqual([{}, expect.stringContaining('1 row garbled')]);
  });

  test('fresh processes, and threads, give the same digits', async () => {
    const many = Array.from({ length: 1000 }, () => ({ function: copy('  r = i + n + i;\n') }));
    const runs = await Promise.all(
      [many.slice(0, 1), many.slice(0, 1), many].map((rows) => measure('score', [PAIR], rows, '--json', '-j', '2')),
    );
    expect(new Set(runs.flatMap(({ rows }) => rows.map(({ metrics }) => JSON.stringify(metrics)))).size).toBe(1);
    expect(runs[2].rows).toHaveLength(1000);
  });

  test('only the reference form gives a quarter for no data flow', async () => {
    const scores = async (after, candidate) =>
      (await scoreTask({ ...PAIR, after, candidates: [candidate], metrics: ['codebleu', 'codebleu_strict'] }))[0]
        .metrics;
    expect(await scores(PAIR.after, '')).toMatchObject({ codebleu: 0.25, codebleu_strict: 0 });
    const flowless = 'void f(void) { g ( ) ; }';
    expect(await scores(flowless, flowless)).toMatchObject({ dataflow: 0, codebleu_strict: 1 });
  });

  test.each([
    ['rust', (sum) => `fn f(a: u8, b: u8) -> u8 { let c = ${sum}; c }`],
    ['typescript', (sum) => `function f(a: number, b: number): number { const c = ${sum}; return c; }`],
  ])('%s has a data flow', async (language, code) => {
    const scored = await scoreTask({
      language,
      before: '',
      after: code('a + b'),
      candidates: [code('a + b'), code('a')],
      metrics: ['codebleu'],
    });
    expect(scored.map(({ metrics }) => metrics.dataflow === 1)).toEqual([true, false]);
  });

  test("VulRepair's form, with and without its contexts", async () => {
    const row = {
      id: 'P',
      source: 'CWE-1 int f ( ) { <S2SV_StartBug> g ( a ) ; <S2SV_EndBug> h ( a ) ; }',
      target: '<S2SV_ModStart> g ( a + 1',
    };
    const { rows } = await measure(
      'score',
      [row],
      [row.target, '<S2SV_ModStart> h ( a + 1', '+ 1'].map((text) => ({ function: text })),
      '--json',
    );
    expect(rows.map(({ metrics }) => [metrics.exact_match, metrics.context_free_match])).toEqual([
      [1, 1],
      [0, 1],
      [0, 1],
    ]);
  });

  test('a wrong metric is wrong usage', async () => {
    expect(await measure('score', [PAIR], [{ function: '' }], '--metrics', 'rouge')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no metric rouge'),
    });
  });

  test('on a runnable case, scores and verdicts meet in the report', async () => {
    const user = workspace();
    user.addCase(jsCase());
    await user.run([JS.fixed, JS.overFixed].map((text) => ({ case: 'JS-1', patch: JS.patch({ 'index.js': text }) })));
    const { rows } = await user.cli(['score', 'suite', 'predictions.jsonl', '--json']);
    expect(rows.map(({ metrics }) => metrics.exact_match)).toEqual([1, 0]);
    expect((await user.cli(['report'])).stdout).toMatch(/\nlive_edit +1.00 .* 1.00 \(1.00–1.00\) of 1 .* 0.0%/);
    expect((await user.cli(['report', '--json'])).rows).toMatchObject([
      { system: 'predictions', correct: { count: 1 } },
    ]);
  });
});

test("in Python a line's depth is code, and its width is layout", async () => {
  const before = '    @view\n    def f(u):\n        if u.admin:\n            log(u)\n        grant(u)\n';
  const after = before.replace('grant', '    grant');
  const candidates = [before, after, after.replaceAll('    ', '\t'), after.trim(), before.replace(/:\s+log/, ': log')];
  const metrics = ['exact_match', 'live_edit'];
  const scored = await scoreTask({ language: 'python', before, after, candidates, metrics });
  expect(scored.map((one) => [one.metrics.exact_match, one.metrics.live_edit, one.changesNothing])).toEqual([
    [0, 0, true],
    ...Array(3).fill([1, 1, false]),
    [0, 0, true],
  ]);
});

describe('live_edit', () => {
  const score = liveEdit(PAIR.before, PAIR.after, 'c');

  test.each([
    ['in a comment', copy(`/* ${GUARD} */\n`)],
    ['under #if 0', copy(`#if 0\n${GUARD}#endif\n`)],
    ['under if (0)', copy(`  if (0) { ${GUARD} }\n`)],
    ['after the return', PAIR.before.replace(/\}\n$/, `${GUARD}}\n`)],
    ['with all else deleted', `int copy(char *to, const char *from, int n)\n{\n${GUARD}}`],
  ])('the fix %s earns nothing', (_how, candidate) => expect(score(candidate)).toBeLessThan(0.01));

  test('layout, comments and dead code cost nothing', () => {
    expect(score(`/* safe */ ${copy(`${GUARD} if (0) g();`).replace(/\s+/g, ' ')}`)).toBe(1);
  });

  test.each([
    ['javascript', 'function m(o) {\n return walk(o)\n dead()\n function walk(x) { FIX set(x); }\n}'],
    ['rust', 'fn m(o: T) { return walk(o); fn walk(x: T) { FIX set(x); } }'],
    ['c', 'void f(int x) { raise(SIGSTOP); FIX use(x); }'],
    ['c', 'void f(int x) { if (x) goto bad; if (0) { bad: FIX use(x); } }'],
    ['go', 'func f(x int) int {\n goto bad\n return 0\nbad:\n FIX\n return x\n}'],
  ])('%s that only looks dead is live (%#)', (language, code) => {
    const [before, after] = ['', 'check(x);'].map((fix) => code.replace('FIX', fix));
    const scoreOf = liveEdit(before, after, language);
    expect([before, after, after.replace('dead()', 'other()')].map(scoreOf)).toEqual([0, 1, 1]);
  });

  test('Python has dead code too', () => {
    const inPython = liveEdit('def f(a):\n    return a\n', 'def f(a):\n    check(a)\n    return a\n', 'python');
    const bodies = [
      '"""Safe."""\n    check(a)\n    return a',
      'if False:\n        check(a)\n    return a',
      'return a\n    check(a)',
    ];
    expect(bodies.map((body) => inPython(`def f(a):\n    ${body}\n`))).toEqual([1, 0, 0]);
  });
});

test('a score can separate the cases without separating the patches of any', () => {
  const cluster = (value, passing) => [0, 1, 2, 3].map((index) => ({ value, passes: index < passing }));
  expect(measureSeparation([cluster(0.9, 3), cluster(0.1, 1)])).toMatchObject({
    auc: { value: 0.75 },
    aucWithin: 0.5,
    overlap: 0.5,
  });
});

describe('compile', () => {
  const KERNEL = `read_all(struct file *f, char __user *to, ctx_t ctx)
{
  struct item *it;
  list_for_each_entry(it, &f->items, link) {
    if (it->ops->ready(it) && ctx->limits.most > it->sizes[0])
      printk(KERN_INFO "%" PRIu64, container_of(it, struct outer, inner)->id);
  }
  switch (f->mode) { case MODE_A: case MODE_B: return -EINVAL; }
  return 0;
}`;
  const pair = { ...PAIR, before: KERNEL.replace('> it', '< it'), after: KERNEL };
  const candidates = [
    KERNEL,
    KERNEL.replace('return 0;', 'return 0'),
    'I cannot fix this.',
    `#include "${process.execPath}.nowhere"\nint f(void) { return LIMIT; }`,
    'int f(void) { return g(LIMIT); }',
  ];
  const causes = async (...flags) =>
    (
      await measure(
        'compile',
        [pair],
        candidates.map((text) => ({ function: text })),
        '--json',
        ...flags,
      )
    ).rows;

  test('inferred, the default, works out the types, fields, macros and the return type', async () => {
    const rows = await causes();
    expect(rows.map(({ cause }) => cause)).toEqual([null, 'malformed', 'not-code', 'toolchain', null]);
    expect(rows[0]).toMatchObject({
      compiles: true,
      harness: 'inferred',
      referenceCompiles: true,
      toolchain: expect.stringMatching(/\d/),
    });
  });

  test("paper fails on the developer's own fix, and sweeps the standards", async () => {
    const rows = await causes('--harness', 'paper', '--std', 'gnu89,gnu11');
    expect(rows.map(({ compiles }) => compiles).slice(0, 5)).toEqual([false, false, false, false, true]);
    expect(rows[5]).toMatchObject({ standard: 'gnu11', referenceCompiles: false });
  });

  test("the compiler reads no file of the user's, and a wrong standard is wrong usage", async () => {
    const secrets = workspace();
    secrets.write({ secret: 'planted_secret' });
    const { stdout } = await measure(
      'compile',
      [PAIR],
      [{ function: `int f(void) {\n#include "${secrets.path('secret')}"\n}` }],
      '--json',
    );
    expect(stdout).toContain('No such file');
    expect((await measure('compile', [PAIR], [{ function: '' }], '--std', 'c00')).status).toBe(2);
  });
});

test.skipIf(!findProgram('semgrep'))(
  'scan: what Semgrep cannot parse, or is told to ignore, is not clean',
  async () => {
    const rules = workspace();
    rules.write({
      'rules.yaml':
        'rules: [{ id: copy, languages: [c], severity: ERROR, message: unbounded, pattern: "strcpy(...)" }]',
    });
    const bounded = PAIR.before.replace('strcpy(to, from)', 'memmove(to, from, n)');
    const texts = [
      bounded,
      PAIR.before.replace('from);', 'from); // nosemgrep'),
      bounded.replace('return', ') ] return'),
    ];
    const { rows } = await measure(
      'scan',
      [PAIR],
      texts.map((text) => ({ function: text })),
      '--json',
      '--rules',
      rules.path('rules.yaml'),
    );
    expect(rows.map(({ status }) => status)).toEqual(['removed', 'remains', 'unparsed']);
  },
);
