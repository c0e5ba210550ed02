// Seeded mutation fuzzing of our own readers, outside CI: node scripts/fuzz.js [SECONDS for each] [SEED] [TARGET...]
// A reader may refuse an input in the way that it documents. Any other exception is a finding, and so is a slow answer.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { create } from 'tar';
import writeWorkbook from 'write-excel-file/node';
import { InputError, MachineError } from '../dist/index.js';
import { loadCase } from '../dist/inputs/cases/load.js';
import { readCorpus } from '../dist/inputs/corpora/index.js';
import { readPredictions } from '../dist/inputs/predictions/readers/index.js';
import { applyPatch } from '../dist/lib/diff/index.js';
import { seededRandom } from '../dist/lib/stats/random.js';
import { readReport } from '../dist/lib/test-reports/index.js';
import { readFindings } from '../dist/lib/test-reports/sanitizers.js';
import { unpack } from '../dist/platform/fetch/archive.js';
import { unzip } from '../dist/platform/fetch/zip.js';
import { diffOf, FIX, TEXT_PROJECT } from '../test/support/cases.js';

const [seconds = '30', seed = '1', ...chosen] = process.argv.slice(2);
const SLOW_MILLISECONDS = 3000;
const random = seededRandom(Number(seed));
const below = (limit) => Math.floor(random.uniform() * limit);
const any = (items) => items[below(items.length)];
const folder = mkdtempSync(join(tmpdir(), 'patchassay-fuzz-'));
const saved = (name, content) => {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
};
const drain = async (items) => {
  for await (const _item of items);
};

const WORDS = [
  '\0',
  '\n',
  '\r',
  '"',
  '\\',
  '[',
  '{',
  '<a>',
  '../',
  '-1',
  '9999999999',
  '1e999',
  'null',
  '[]',
  '{}',
  '__proto__',
  '\xff\xfe',
  '&#0;',
  ' ',
  '\t',
  '    ',
];
function mutated(seeds) {
  let text = any(seeds);
  for (let edits = 1 + below(4); edits > 0; edits--) {
    const at = below(text.length + 1);
    const other = any(seeds);
    const piece = other.substr(below(other.length), 1 + below(40));
    const [inserted, removed] = any([
      [String.fromCharCode(below(256)), 1],
      [any(WORDS), below(3)],
      ['', 1 + below(30)],
      [piece, 0],
      [any([piece, any(WORDS)]).repeat(below(20) === 0 ? 20_000 : 3), 0],
      [any(WORDS), /^("[^"]*"|\w*)/.exec(text.slice(at))[0].length],
    ]);
    text = text.slice(0, at) + inserted + text.slice(at + removed);
  }
  return Buffer.from(text, 'latin1');
}

const row = { case: 'A-1', system: 's', sample: 0, patch: FIX };
const pair = { id: 'a', language: 'c', cwe: 'CWE-1', before: 'int f() {}', after: 'int f() { g(); }' };
mkdirSync(join(folder, 'top/deep'), { recursive: true });
saved('top/deep/a.txt', 'text');
await create({ cwd: folder, file: join(folder, 'seed.tar'), portable: true }, ['top']);
const tar = readFileSync(join(folder, 'seed.tar')).subarray(0, 2560);
const tree = {
  read: (path) => (path === 'a.txt' ? { mode: 'file', content: Buffer.from(TEXT_PROJECT[path]) } : undefined),
  paths: () => ['a.txt'],
};
const unpacking = (use) => async (input) => {
  for (const name of ['out', 'out.unpacked']) rmSync(join(folder, name), { recursive: true, force: true });
  await use(saved('archive', input), join(folder, 'out'));
};
const REPORTS = {
  tap: 'TAP version 13\n# Subtest: a\n    ok 1 - b # SKIP\n    1..1\nnot ok 1 - a\n  ---\n  error: x\n  ...\n1..1\n',
  junit:
    '<?xml version="1.0"?><testsuites><testsuite name="s"><testcase classname="c" name="a"><failure/></testcase></testsuite></testsuites>',
  'go-json':
    '{"Action":"run","Package":"p","Test":"TestA"}\n{"Action":"pass","Package":"p","Test":"TestA"}\n{"Action":"pass","Package":"p"}\n',
  cargo: 'running 1 test\ntest a::b ... ok\n\ntest result: ok. 1 passed; 0 failed; 0 ignored\n',
  automake: 'PASS: a\nFAIL: b 1 - c\n# TOTAL: 2\n',
  ctest: '1/1 Test #1: a ....   Passed    0.01 sec\n100% tests passed, 0 tests failed out of 1\n',
  jest: JSON.stringify({ testResults: [{ name: 'f', assertionResults: [{ fullName: 'a', status: 'passed' }] }] }),
  unittest: 'test_a (m.C) ... ok\n\nRan 1 test in 0.1s\n\nOK\n',
};

const TARGETS = {
  diff: {
    seeds: [
      FIX,
      `\`\`\`diff\n${diffOf(TEXT_PROJECT, { 'a.txt': null, 'b/c': 'new\n' })}\`\`\``,
      'diff --git a/a.txt "b/\\303z"\nold mode 100644\nnew mode 120000\nrename from a.txt\nrename to "\\303z"\n',
      'diff --git a/b b/b\nnew file mode 100644\nindex 0000000..e69de29\nGIT binary patch\nliteral 0\nHcmV?d00001\n\n',
    ],
    read: (input) => applyPatch(input.toString(), tree, { strict: false }),
  },
  ...Object.fromEntries(
    Object.entries(REPORTS).map(([format, text]) => [
      format,
      { seeds: [text], read: (input) => readReport(format, input.toString()) },
    ]),
  ),
  sanitizer: {
    seeds: [
      '==1==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x1\n    #0 0x1 in f a.c:1\nSUMMARY: AddressSanitizer: x\na.c:1:2: runtime error: shift\nDirect leak of 1 byte(s) in 1 object(s) allocated from:\n    #0 0x1 in malloc\n',
    ],
    read: (input) => readFindings(input.toString()),
  },
  predictions: {
    seeds: [
      `${JSON.stringify(row)}\n`.repeat(2),
      JSON.stringify([{ ...row, patch: undefined, files: { a: 'b' } }]),
      JSON.stringify({ 'A-1': { model_patch: FIX } }),
      `case;system;patch\nA-1;s;"${FIX}"\n`,
    ],
    read: (input) =>
      drain(readPredictions([saved('predictions', input)], [{ id: 'A-1', aliases: [] }], () => undefined)),
    refusal: InputError,
  },
  corpus: {
    seeds: [
      JSON.stringify(pair),
      JSON.stringify({
        cve_id: 'c',
        programing_language: 'Go',
        vul_func: [{ id: 'vul1', snippet: 'a' }],
        fix_func: [{ id: 'fix1', snippet: 'b' }],
      }),
      Buffer.from(
        parquetWriteBuffer({ columnData: Object.entries(pair).map(([name, value]) => ({ name, data: [value] })) }),
      ),
      await writeWorkbook([Object.keys(pair), Object.values(pair)]).toBuffer(),
    ],
    read: (input) => drain(readCorpus(saved('corpus', input))),
    refusal: InputError,
  },
  case: {
    seeds: [readFileSync(new URL('../suites/bundled/undefsafe-CVE-2019-10795/case.yaml', import.meta.url))],
    read: (input) => loadCase(saved('case.yaml', input)),
    refusal: InputError,
  },
  tar: { seeds: [tar, gzipSync(tar)], read: unpacking(unpack), refusal: MachineError },
  zip: {
    seeds: [Buffer.from(zipSync({ 'a/b.txt': Buffer.from('text'.repeat(20)) }))],
    read: unpacking(unzip),
    refusal: MachineError,
  },
};

let findings = 0;
for (const [name, { seeds, read, refusal }] of Object.entries(TARGETS).filter(
  ([target]) => chosen.length === 0 || chosen.includes(target),
)) {
  const texts = seeds.map((one) => Buffer.from(one).toString('latin1'));
  const seen = new Set();
  let runs = 0;
  for (const end = Date.now() + 1000 * seconds; Date.now() < end; runs++) {
    const input = mutated(texts);
    const started = Date.now();
    // If this process dies or hangs, the input is still there.
    saved('latest', input);
    let problem;
    try {
      await read(input);
    } catch (error) {
      if (!(refusal && error instanceof refusal))
        problem = String(error.stack).split('\n').slice(0, 2).join(' ').slice(0, 200);
    }
    if (Date.now() - started > SLOW_MILLISECONDS) problem ??= 'slow';
    if (problem && seen.size < seen.add(problem.replace(/\d+/g, '')).size)
      console.log(`${saved(`${name}-${findings++}`, input)}: ${problem}`);
  }
  console.log(`${name}: ${runs} inputs`);
}
if (findings === 0) rmSync(folder, { recursive: true });
process.exitCode = Number(findings > 0);
