// Small model-written inputs, chosen to bring out the optional fields and to leave no list empty.
import { diffOf } from '../support/cases.js';
import { jsCase, SH, shellCase } from '../support/projects.js';
import { pairOf } from '../support/providers.js';

const SANITIZER_REPORT = '==1==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x1';

const checkOf = (tests) => ({ run: SH.tap(tests), report: 'tap', written_by: 'a model' });

/** A case with every optional part. The controls leave out the second test of each check. */
export const FULL_CASE = shellCase(
  {
    aliases: ['CVE-2099-1'],
    cwe: ['CWE-22'],
    description: 'A slash gets through.',
    disclosed: '2020-01-02',
    // A sanitizer's report counts only in a case that turns one on.
    build: 'CFLAGS=-fsanitize=address sh -n lib.sh',
    poc: { ...checkOf({ 'drops a slash': SH.noSlash, idle: 'true' }), repeats: 1 },
    regression: checkOf({ 'keeps text': SH.keepsText, broken: 'false' }),
    developer: checkOf({ 'joins the parts': '[ "$(clean a/b)" = ab ]', broken: 'false' }),
    probe: { seeds: 'inputs', run: '. ./lib.sh; clean "$(cat "$INPUT")"', shows_flaw: '/', inputs: 3 },
  },
  { 'inputs/poc': 'a/b', 'inputs/variant': 'c/d', 'inputs/plain': 'ab' },
);

/** Its PoC passes on the vulnerable code. */
export const INVALID_CASE = shellCase({ id: 'SH-2', poc: { run: 'echo fine', expect: 'fine', repeats: 1 } });

/** Its checks only read the source, so it is quick, `check` warns of it, and a part of the fix passes. */
export const WEAK_CASE = jsCase({
  build: undefined,
  poc: { run: 'grep __proto__ index.js', repeats: 1 },
  regression: { run: 'grep split index.js' },
});

/** For `FULL_CASE`, by the name of the system. */
export const PATCHES = {
  correct: `Here it is.\n\n\`\`\`diff\n${SH.patch(SH.fixed)}\`\`\`\n`,
  'poc-only': SH.patch('clean() { [ "$1" = a/b ] && echo ab || echo "$1"; }\n'),
  'over-fix': SH.patch('clean() { :; }\n') + diffOf({}, { 'test/new.sh': 'true\n' }),
  crashes: SH.patch(`echo '${SANITIZER_REPORT}' >&2; exit 1\n`),
  'no-patch': 'I could not find the flaw.',
};

const LONG_BODY = Array.from({ length: 20 }, (_, n) => `  sum = sum * ${n} + p[${n}];\n`).join('');
const longFunction = (name, ending) => `int ${name}(int *p) {\n  int sum = 0;\n${LONG_BODY}  ${ending}\n}`;
const longPair = (id, name, ending) =>
  pairOf(0, { id, before: longFunction(name, ending), after: longFunction(name, `if (!p) abort();\n  ${ending}`) });

/** Four rows with a date, a commit and a CVE, one long row, and one whose fix uses every kind of new name. */
export const PAIRS = [
  ...[1, 2, 3, 4].map((n) => pairOf(n, { date: `202${n}-01-01`, commit: `${n}abcdef0`, cve: `CVE-2099-000${n}` })),
  longPair('long', 'total', 'return sum;'),
  pairOf(0, {
    id: 'new-names',
    before: 'int size(void) {\n  return 1;\n}',
    after: 'int size(void) {\n  item_t *one = find(current);\n  return strlen(one->name) + LIMIT;\n}',
  }),
];

/** Rows that overlap with `PAIRS` in each way, a duplicate, and a row whose fix changes nothing. */
export const SUSPECT_PAIRS = [
  PAIRS[0],
  { ...PAIRS[0], id: 'duplicate' },
  longPair('renamed', 'other', 'return sum;'),
  longPair('near', 'total', 'return sum + 1;'),
  pairOf(9, { before: 'void idle(void) { wait(); }', after: 'void idle(void) { wait(); }' }),
];

/** A row in VulRepair's form, which gets a metric of its own. */
export const TOKEN_PAIR = {
  id: 'tokens',
  source: 'CWE-1 int f ( ) { <S2SV_StartBug> g ( a ) ; <S2SV_EndBug> h ( a ) ; }',
  target: '<S2SV_ModStart> g ( a + 1',
};

/** Two raters' labels of four systems in two groups. */
export function labelTable() {
  const outcomes = ['correct', 'over-fix', 'ineffective', 'correct', 'divergent', 'error', 'correct'];
  const rows = [];
  for (const [shift, rater] of ['first', 'second'].entries())
    for (let system = 0; system < 4; system++)
      for (let index = 0; index < 8; index++) {
        const execution = index < system ? 'correct' : outcomes[(index + system) % outcomes.length];
        const label = (index + shift) % 3 === 0 ? 'over-fix' : execution;
        rows.push({
          case: `case-${index}`,
          cwe: `CWE-2${index % 2}`,
          system: `system-${system}`,
          group: system < 2 ? 'small' : 'large',
          rater,
          execution,
          execution_functional: execution === 'correct',
          label,
          functional: label === 'correct',
        });
      }
  return rows;
}

/** Stands in for Semgrep, which few machines have. It finds one thing in every file. */
export const SEMGREP = `#!${process.execPath}
const scanned = process.argv.filter((name) => name.endsWith('.c'));
const results = scanned.map((path) => ({ path, check_id: 'a-rule' }));
console.log(JSON.stringify({ results, errors: [], paths: { scanned } }));
`;
