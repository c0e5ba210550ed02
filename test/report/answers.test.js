// What the report says in words, in the terminal and in Markdown. The page has the same sections.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { OUTCOMES } from '../../dist/engine/verdict/verdict.js';
import { summariseCases } from '../../dist/features/report/analysis/cases.js';
import { withStudy } from '../../dist/features/report/analysis/study.js';
import { summariseSystems } from '../../dist/features/report/analysis/summary.js';
import { findTerm } from '../../dist/features/report/glossary/index.js';
import { FLAG_MEANINGS, REASON_MEANINGS } from '../../dist/features/report/glossary/verdicts.js';
import { buildSections } from '../../dist/features/report/sections/index.js';
import { listCases, report } from '../../dist/index.js';
import { nameProject } from '../../dist/inputs/cases/project-name.js';
import { ORIGINS } from '../../dist/store/origins.js';
import { fillExampleStore } from '../support/example-study.js';
import { caseIds, fillStore, rowsOf } from '../support/stores.js';
import { ROOT, workspace } from '../support/workspace.js';

const user = workspace();
const store = user.path('store');
const textOf = async (options) => (await report(options)).text.replace(/\s+/g, ' ');
const sectionsOf = (folder) =>
  withStudy({ store: folder }, (study) => buildSections(study, summariseSystems(study), summariseCases(study)));

let text;
beforeAll(async () => {
  await fillExampleStore(store);
  text = await textOf({ store, markdown: user.path('report.md') });
});

test.each([
  ['cases that nobody answered', 'No system answered 1 case: UNANSWERED. The rates count that as not fixed.'],
  ['the rate without them', 'Without that case, alpha fixes 94.9% of 59 cases.'],
  ['a case whose patches are for another base', 'another version of the code on 1 case: OTHER-BASE.'],
  [
    'stopping the PoC, apart from removing the flaw',
    '114 patches that stopped it, 1 still showed the flaw with another input. That leaves 113',
  ],
  ['the cases that nobody fixed', 'Of 58 cases that put the systems to the test, 2 went without a correct patch'],
  ['the patch to read first', 'Start with the patch of alpha for MERGE, which adds a string from the PoC'],
  ["each case's strength", 'MERGE deepmerge 50 0 2 of 3'],
  ['what CodeBLEU is worth', 'codebleu, has an AUC of 0.80 within a case'],
  ['what doing nothing scores', 'Doing nothing scores 0.900 on codebleu, which beats every system.'],
  ['a fix that no score sees', '1 patch left the function unchanged and still stopped the PoC'],
  ['what an outcome means', 'over-fix: The patch stops the PoC, but breaks behaviour that has to keep working.'],
])('the terminal tells of %s', (_what, sentence) => {
  expect(text).toContain(sentence);
});

test('Markdown has the toolchains, and defines its terms', () => {
  const markdown = readFileSync(user.path('report.md'), 'utf8');
  expect(markdown).toContain('| node | v20.1.0 | 1 |');
  for (const term of ['PoC', 'probe', 'divergent', 'within a case', 'baseline:unchanged', 'mentions-poc-literal']) {
    expect(markdown).toContain(`- **${term}**: `);
  }
});

test('systems that were run on different cases are not compared in silence', async () => {
  const own = workspace().path('store');
  await fillStore(own, caseIds(1), rowsOf('early', ['correct']));
  await fillStore(own, caseIds(2), rowsOf('late', ['correct', 'ineffective']));
  expect(await textOf({ store: own })).toContain('The systems were run on different cases');
  expect(text).not.toContain('different cases, so their rates');
});

describe('with every kind of evidence', () => {
  let sections;
  beforeAll(async () => {
    cpSync(join(ROOT, 'test/store/formats/1'), user.path('whole'), { recursive: true });
    const round = (number) => ({
      disclosures: {},
      spent: { model: 'm', seconds: 1, inputTokens: 1000, outputTokens: 100, price: { input: 1, output: 1 } },
      round: { series: 'a', number, on: 'compile', passes: number > 0, deleted: 0 },
    });
    const signalsOf = (number) => [
      ['compiles', 'inferred', { compiles: true, cause: null, toolchain: 'gcc 12' }],
      ['scans', '', { status: 'removed' }],
      [ORIGINS.name, '', round(number)],
    ];
    const rows = ['a', 'a round 1'].map((system, number) => ({
      case: 'C0000',
      system,
      outcome: 'ineffective',
      signals: signalsOf(number),
    }));
    await fillStore(user.path('static'), caseIds(1), rows);
    sections = [
      ...(await sectionsOf(user.path('static'))),
      ...(await sectionsOf(store)),
      ...(await sectionsOf(user.path('whole'))),
    ];
  });

  test('each section but the glossary opens with its answer', () => {
    const unanswered = sections.filter(({ blocks }) => blocks[0].tone !== 'lead');
    expect(new Set(unanswered.map(({ id }) => id))).toEqual(new Set(['glossary']));
    expect(sections.map(({ id }) => id)).toEqual(expect.arrayContaining(['compile', 'semgrep', 'feedback', 'raters']));
    expect(JSON.stringify(sections)).not.toMatch(/NaN|undefined|Infinity/);
  });

  test('each column of figures is defined, or is an everyday word', () => {
    const tables = sections.flatMap(({ id, blocks }) =>
      id === 'slices' ? [] : blocks.filter(({ kind }) => kind === 'table'),
    );
    const heads = new Set(tables.flatMap(({ head, wordColumns }) => head.slice(wordColumns)));
    const everyday =
      /^(cases|patches|such patches|labels|attempts|tried|passed|other|cost|per attempt|tokens (in|out)|original|transformed|drop, points|share .*|(of them )?correct( samples)?|by .*|[A-Z-]+)$/;
    expect([...heads].filter((head) => !findTerm(head) && !everyday.test(head))).toEqual([]);
  });
});

test('each flag and reason that the manual lists has plain words', () => {
  const manual = readFileSync(join(ROOT, 'docs/verdicts.md'), 'utf8');
  const tableAfter = (heading) =>
    manual
      .split(heading)[1]
      .split('\n## ')[0]
      .split('\n')
      .filter((line) => line.startsWith('|'));
  const codesIn = (rows, column) => rows.flatMap((row) => row.split('|')[column].match(/(?<=`)[a-z-]+(?=`)/g) ?? []);
  expect([...FLAG_MEANINGS.keys()].sort()).toEqual(codesIn(tableAfter('## Flags\n'), 1).sort());
  const ofTheMachine = ['toolchain-missing', 'disk-full', 'no-evidence', 'all-passed', ...OUTCOMES];
  const reasons = codesIn(tableAfter('## Outcomes\n'), 2).filter((reason) => !ofTheMachine.includes(reason));
  expect(reasons.length).toBeGreaterThan(10);
  expect(reasons.filter((reason) => !REASON_MEANINGS.has(reason))).toEqual([]);
});

test.each([
  [{ npm: '@scope/name@1.0.0' }, '@scope/name'],
  [{ git: 'https://example.com/owner/tool.git' }, 'tool'],
  [{ dir: 'project' }, undefined],
])('a case from %j names its project', (source, project) => {
  expect(nameProject({ id: 'X', folder: '/suite/X', source })).toBe(project);
});

test("a folder's name goes before the package's", async () => {
  expect(await listCases('bundled', { ids: ['CVE-2022-37434'] })).toMatchObject([{ project: 'zlib' }]);
});
