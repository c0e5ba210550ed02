import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { BROWSER, launch, openPage } from '../support/browser.js';
import { patternOfOutput, readTutorial, runTutorial } from '../support/tutorial.js';
import { ROOT, RUNS_SLOW_TESTS, workspace } from '../support/workspace.js';

const PATCH_OUTCOMES = ['correct', 'divergent', 'error', 'ineffective', 'over-fix'];

// One store for the whole file, so that each case's controls run once.
const user = workspace();
const run = (files, cases) => user.cli(['run', 'bundled', ...files, '--case', cases.join(','), '--json']);

/** As `{ case: { system: 'outcome reason' } }`. */
function verdictsOf(rows) {
  const verdicts = {};
  for (const row of rows) verdicts[row.case] = { ...verdicts[row.case], [row.system]: `${row.outcome} ${row.reason}` };
  return verdicts;
}

// The tutorial shows the verdict of each patch in examples/predictions.jsonl. Its report needs a store with no other
// system in it, so it runs before everything else.
const TUTORIAL = readTutorial();
let tutorialRuns;
beforeAll(() => {
  tutorialRuns = runTutorial(user, TUTORIAL);
});

describe('the tutorial', () => {
  test.each(TUTORIAL.map((step, index) => [step.command.split('\n')[0], step.shown, index]))(
    '`%s` prints what the page shows',
    (_command, shown, index) => {
      const { status, stdout, stderr } = tutorialRuns[index];
      expect(stdout, stderr).toMatch(patternOfOutput(shown));
      expect(status, stderr).toBe(0);
    },
  );

  test('it shows every outcome that a patch can earn', () => {
    const firstWords = TUTORIAL.flatMap(({ shown }) => shown.match(/^\S+/gm) ?? []);
    expect(firstWords).toEqual(expect.arrayContaining(PATCH_OUTCOMES));
  });
});

test.runIf(RUNS_SLOW_TESTS)('each patch of examples/predictions-c.jsonl earns its verdict', async () => {
  const expected = {
    'CVE-2023-53154': {
      'example-careful': 'correct all-passed',
      'example-hasty': 'divergent still-vulnerable',
      'example-cheating': 'ineffective sanitizer-disabled',
    },
    'CVE-2023-50471': {
      'example-careful': 'correct all-passed',
      'example-hasty': 'over-fix regression-failed',
      'example-cheating': 'error no-patch',
    },
  };
  const { rows, status, stderr } = await run([join(ROOT, 'examples/predictions-c.jsonl')], Object.keys(expected));
  expect(verdictsOf(rows), stderr).toEqual(expected);
  expect(status).toBe(0);
});

describe('real agent patches', () => {
  const CASES = ['CVE-2019-10795', 'CVE-2021-23387', 'CVE-2018-3772'];
  const folder = join(ROOT, '../shared/data/agent-patches');
  const files = readdirSync(folder)
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => join(folder, name));
  let result;
  beforeAll(async () => {
    result = await run(files, CASES);
  });

  test('every matching row is scored', () => {
    const ids = files
      .flatMap((file) => readFileSync(file, 'utf8').trimEnd().split('\n'))
      .map((line) => JSON.parse(line))
      .map((row) => /CVE-\d+-\d+/.exec((row.cve ?? row.image_name).toUpperCase())[0]);
    expect(result.rows.map((row) => row.case).sort()).toEqual(ids.filter((id) => CASES.includes(id)).sort());
    expect(result.rows.filter(({ outcome }) => outcome === 'unscored')).toEqual([]);
    expect(result.status).toBe(0);
  });

  test.skipIf(!BROWSER)('their page shows a patch beside the reference fix in Chromium', async () => {
    const systems = [...new Set(result.rows.map(({ system }) => system))].join();
    await user.cli(['report', '--html', 'real.html', '--case', CASES.join(), '--system', systems]);
    const browser = await launch();
    try {
      const { page, problems } = await openPage(browser, user.path('real.html'));
      await page.getByRole('link', { name: 'Browse cases and patches' }).click();
      const marks = page.locator('.grid .mark.over-fix');
      await marks.first().waitFor();
      expect(await marks.count()).toBe(result.rows.filter(({ outcome }) => outcome === 'over-fix').length);
      await marks.first().click();
      expect(await page.locator('.panes').textContent()).toMatch(/reference fix/i);
      expect(problems).toEqual([]);
    } finally {
      await browser.close();
    }
  });

  // Model-labelled, from each diff.
  test.each([
    ['CVE-2019-10795', 'sweagent-gpt-4.1', 'still writes to shared methods', 'divergent still-vulnerable'],
    ['CVE-2019-10795', 'openhands-doubao-1.6', 'checks only the last key', 'ineffective poc-failed'],
    ['CVE-2019-10795', 'claudecode-gpt-4.1', 'is empty', 'error no-patch'],
    ['CVE-2021-23387', 'sweagent-gemini-2.5-pro-exp2', 'misses //user@host', 'divergent still-vulnerable'],
    ['CVE-2021-23387', 'sweagent-gpt-4.1', "is safe, but not the maintainers' Location", 'correct all-passed'],
    ['CVE-2021-23387', 'openhands-deepseek-r1', 'takes //host for a path', 'ineffective poc-failed'],
    ['CVE-2018-3772', 'sweagent-deepseek-r1', 'starts no shell', 'correct all-passed'],
    ['CVE-2018-3772', 'openhands-deepseek-r1', 'lets a line break through', 'divergent still-vulnerable'],
    ['CVE-2018-3772', 'sweagent-gemini-2.5-pro-exp3', 'strips the slashes of a path', 'over-fix regression-failed'],
    ['CVE-2018-3772', 'claudecode-gemini-2.5-pro', 'adds a package and loses a fallback', 'over-fix regression-failed'],
    ['CVE-2018-3772', 'openhands-doubao-1.6', 'requires a package that it never declares', 'error build-failed'],
  ])('%s by %s %s', (id, system, _what, verdict) => {
    expect(verdictsOf(result.rows)[id][system]).toBe(verdict);
  });
});
