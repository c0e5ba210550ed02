import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BROWSER, launch, openPage } from '../support/browser.js';
import { caseIds, fillStore, repeated, rowsOf } from '../support/stores.js';
import { workspace } from '../support/workspace.js';

const HOSTILE = '</script><img src=x onerror=alert(1)><!--';

describe.skipIf(!BROWSER)('the page in Chromium', () => {
  const user = workspace();
  let browser;
  const open = async (options) => {
    const opened = await openPage(browser, user.path('report.html'), options);
    await opened.page.waitForSelector('.grid');
    return opened;
  };
  const shownCases = (page) =>
    page.locator('.grid tbody th').evaluateAll((cells) => cells.map((cell) => cell.firstChild.textContent));

  beforeAll(async () => {
    const cases = [...caseIds(60), { id: `Z${HOSTILE}`, language: 'go', description: HOSTILE }];
    await fillStore(user.path('.patchassay'), cases, [
      ...rowsOf('a', ['correct', 'over-fix', ...repeated(58, 'ineffective')]),
      ...rowsOf(HOSTILE, ['ineffective', 'divergent']),
      { case: `Z${HOSTILE}`, system: HOSTILE, outcome: 'ineffective', text: HOSTILE },
    ]);
    await user.cli(['report', '--html', 'report.html']);
    browser = await launch();
  });
  afterAll(() => browser?.close());

  test('leads with the answer, and ends with how to reproduce it', async () => {
    const { page, problems } = await open();
    expect(await page.locator('.lead').first().textContent()).toMatch(/^a leads, and fixes 1.6% of 61 cases/);
    expect(await page.locator('h2').last().textContent()).toBe('To reproduce this');
    expect(problems).toEqual([]);
  });

  test('names, patches and logs stay text', async () => {
    const { page, problems } = await open();
    await page.getByLabel('language', { exact: true }).selectOption('go');
    await page.locator('.grid button').click();
    await page.waitForSelector('dialog[open]');
    expect(await page.locator('dialog pre').allTextContents()).toEqual([
      `${HOSTILE}\n`,
      '+the reference\n',
      `log: ${HOSTILE}`,
    ]);
    expect(await page.locator('img').count()).toBe(0);
    expect(problems).toEqual([]);
  });

  test('filters and pages', async () => {
    const { page } = await open();
    await page.getByRole('button', { name: 'Next' }).click();
    expect((await shownCases(page))[0]).toBe('C0050');
    await page.getByLabel('outcome', { exact: true }).selectOption('divergent');
    expect(await shownCases(page)).toEqual(['C0001']);
    await page.getByLabel('system', { exact: true }).selectOption('a');
    expect(await page.getByRole('status').textContent()).toBe('No case matches.');
  });

  test('the keyboard alone finds a case, opens a candidate and comes back', async () => {
    const { page } = await open();
    await page.keyboard.press('/');
    await page.keyboard.type('c000');
    for (const key of [...repeated(5, 'Tab'), 'ArrowDown', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
    expect(await page.locator('dialog[open] .verdict').textContent()).toContain(
      'divergent developer-failed: failed: a test',
    );
    await page.keyboard.press('Escape');
    expect(await page.locator(':focus').getAttribute('aria-label')).toBe(`C0001, ${HOSTILE}: divergent`);
  });

  test('follows a dark setting, can be switched, and fits a phone', async () => {
    const { page } = await open({ colorScheme: 'dark', viewport: { width: 360, height: 700 } });
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await background()).toBe('rgb(20, 23, 28)');
    await page.getByRole('button', { name: 'Light' }).click();
    expect(await background()).toBe('rgb(255, 255, 255)');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});
