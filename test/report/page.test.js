import axe from 'axe-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BROWSER, launch, openPage } from '../support/browser.js';
import { FAILED, fillExampleStore, HOSTILE } from '../support/example-study.js';
import { RUNS_SLOW_TESTS, workspace } from '../support/workspace.js';

const DESKTOP = { width: 1280, height: 800 };
const PHONE = { width: 390, height: 760 };
const LONG_PATCH = '#patch?case=MERGE&by=beta&sample=0';

const user = workspace();
let browser;
let page;
let problems;

/** Polls, because a view is drawn a moment after the event that asks for it. */
const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 20 });
const heading = () => page.locator('main h1:visible').textContent();
const hash = () => new URL(page.url()).hash;
const shownCases = () => page.locator('a.case').allTextContents();
const focusedName = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
const press = async (...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};

/** Loads the file afresh, as when a link is sent to someone. */
async function load(address) {
  await page.evaluate((to) => history.pushState(null, '', to), address);
  await page.reload();
  if (/^#(case|patch)/.test(address)) await page.waitForSelector('#view h1');
}

/** Whether all of it is in the window, with nothing over it. */
function isInSight(locator) {
  return locator.evaluate((target) => {
    const { left, right, top, bottom } = target.getBoundingClientRect();
    const onTop = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    return left >= 0 && right <= innerWidth && top >= 0 && bottom <= innerHeight && target.contains(onTop);
  });
}

async function navigateTo(name) {
  const menu = page.getByRole('button', { name: 'Contents' });
  if (await menu.isVisible()) await menu.click();
  await page.locator('nav').getByRole('link', { name }).click();
}

async function choose(label, value) {
  if (!(await page.getByLabel(label, { exact: true }).isVisible())) await page.locator('.filters summary').click();
  await page.getByLabel(label, { exact: true }).selectOption(value);
}

async function findSeriousFaults() {
  await page.evaluate(`if (!window.axe) { ${axe.source} }`);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  return serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

describe.skipIf(!BROWSER)('the page in Chromium', () => {
  beforeAll(async () => {
    await fillExampleStore(user.path('store'));
    await user.cli(['report', '--store', 'store', '--html', 'report.html']);
    browser = await launch();
    ({ page, problems } = await openPage(browser, user.path('report.html')));
  });
  afterAll(() => browser?.close());

  describe.each([
    ['on a desktop', DESKTOP],
    ['on a phone', PHONE],
  ])('%s', (_where, viewport) => {
    beforeAll(() => page.setViewportSize(viewport));

    test('the contents stay at hand, a term explains itself, and Back returns to the same place', async () => {
      await load('#summary');
      await navigateTo('Can a cheap signal');
      await page.locator('#validity .lead').getByRole('button', { name: 'within a case' }).click();
      expect(await page.locator('#definition').textContent()).toContain('among patches for the same case');
      expect(await isInSight(page.locator('#definition'))).toBe(true);
      const top = await page.evaluate(() => scrollY);
      expect(await isInSight(page.locator('.brand'))).toBe(true);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);

      await navigateTo('Browse');
      await eventually(heading).toBe('Cases and patches');
      await page.goBack();
      await eventually(() => page.evaluate(() => scrollY)).toBe(top);
    });

    test('filters and the open patch are in the address, through a reload and Back', async () => {
      await load('#cases');
      await choose('Flag', 'edits-tests');
      await eventually(shownCases).toEqual(['MERGE']);
      await page.locator('.patches').click();
      await eventually(heading).toBe('delta on MERGE');
      await page.reload();
      await eventually(heading).toBe('delta on MERGE');
      expect(await page.locator('article').textContent()).toContain('edits-tests: the patch changes or adds a test');

      await page.goBack();
      await eventually(() => page.getByLabel('Flag', { exact: true }).inputValue()).toBe('edits-tests');
      await page.goBack();
      await eventually(shownCases).toHaveLength(50);
    });

    test('every match is in sight, and nothing else is shown', async () => {
      await load('#cases?outcome=over-fix');
      const matches = await page.locator('.patches').all();
      expect(matches).toHaveLength(2);
      for (const match of matches) expect(await isInSight(match)).toBe(true);
    });

    test('a patch says why in words, with its real change first and its lines wrapped', async () => {
      await load(LONG_PATCH);
      expect(await page.locator('.verdict .lead').textContent()).toContain(
        'This patch stops the PoC, but breaks behaviour',
      );
      const files = page.locator('.diff').first().locator('details');
      const states = await files.evaluateAll((all) =>
        all.map((file) => [file.querySelector('span').textContent, file.open]),
      );
      expect(states).toEqual([
        ['lib/merge.js', true],
        ['a-helper.js', true],
        ['debug.log', false],
      ]);
      expect(
        await files
          .first()
          .locator('pre')
          .evaluate((code) => code.scrollWidth - code.clientWidth),
      ).toBe(0);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
    });

    test('a long log shows its failures, and says why a fifth does not count', async () => {
      expect(await page.locator('article ul').first().locator('li').allTextContents()).toEqual(FAILED);
      expect(await page.locator('.log mark:visible b').allTextContents()).toEqual([
        ...[1, 2, 3, 4].map((number) => `Failure ${number} of 4`),
        'Does not count: another good fix fails it too',
      ]);
      expect(await page.locator('.log summary').first().textContent()).toBe('498 more lines');
    });

    test('the next patch opens at its verdict', async () => {
      await page.getByRole('button', { name: 'Go to the log' }).click();
      expect(await isInSight(page.locator('.log mark').first())).toBe(true);
      await press('n');
      await eventually(heading).not.toBe('beta on MERGE');
      expect(await isInSight(page.locator('.verdict .lead'))).toBe(true);
    });

    // One theme at each width by default, because a run of axe takes seconds.
    const themes = RUNS_SLOW_TESTS ? ['light', 'dark'] : [viewport === PHONE ? 'dark' : 'light'];
    test.each(themes)('axe finds no serious fault in the %s theme', async (colorScheme) => {
      await page.emulateMedia({ colorScheme });
      await load('#summary');
      expect(await findSeriousFaults()).toEqual([]);
      for (const address of ['#cases?sort=hardest', '#case?case=MERGE', LONG_PATCH]) {
        const before = await heading();
        await page.evaluate((to) => location.assign(to), address);
        await eventually(heading).not.toBe(before);
        expect(await findSeriousFaults(), address).toEqual([]);
      }
    });
  });

  describe('at any width', () => {
    beforeAll(() => page.setViewportSize(DESKTOP));

    test('each linked count leads to just that many patches', async () => {
      await load('#summary');
      const counts = await page
        .locator(':is(#outcomes, #funnel, #flags) :is(td.number, .figure) a')
        .evaluateAll((links) => links.map((link) => [link.hash, /^\d+(?![\d.])/.exec(link.textContent)?.[0]]));
      const wholeCounts = counts.filter(([, count]) => count);
      expect(wholeCounts.length).toBeGreaterThan(30);
      for (const [address, count] of wholeCounts) {
        await page.evaluate((to) => location.assign(to), address);
        await eventually(() => page.locator('.cases-view [role=status]').textContent()).toMatch(
          new RegExp(`^${count} `),
        );
      }
    });

    test('search finds a project, a language, a CWE and words of the description', async () => {
      await load('#cases');
      for (const [words, found] of [
        ['DeepMerge', 'MERGE'],
        ['python', 'NOBODY'],
        ['prototype crafted', 'MERGE'],
        ['cwe-132', 'NOBODY'],
      ]) {
        await page.getByRole('searchbox').fill(words);
        await eventually(shownCases).toEqual([found]);
      }
      await page.goBack();
      await eventually(hash).toBe('#cases');
    });

    test('the cases that nobody fixed are one choice away, and a case has a view of its own', async () => {
      await choose('Cases', 'unfixed');
      await eventually(shownCases).toEqual(['NOBODY', `Z${HOSTILE}`]);
      await load('#case?case=MERGE');
      const text = await page.locator('article').textContent();
      for (const part of ['deepmerge', 'fixed by 1 of 6 systems: alpha', 'rejected 2 of 3 non-fixes', 'node v20.1.0']) {
        expect(text).toContain(part);
      }
    });

    test('the names of the systems stay above the grid, which has pages', async () => {
      await load('#cases');
      await page.locator('a.case').last().scrollIntoViewIfNeeded();
      await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
      expect(await isInSight(page.getByRole('columnheader', { name: 'gamma' }))).toBe(true);
      await page.getByRole('link', { name: 'Next page' }).click();
      await eventually(async () => (await shownCases())[0]).toBe('C0050');
    });

    test('the keyboard alone finds a patch, stops only on matches, and comes back', async () => {
      await load('#outcomes');
      await press('/');
      await eventually(focusedName).toBe('Search the cases');
      await page.keyboard.type('merge');
      await page.getByLabel('Outcome').focus();
      await page.keyboard.type('ov');
      await eventually(() => page.locator('.patches').count()).toBe(2);
      await page.getByRole('link', { name: 'Clear the filters' }).focus();
      await press('Tab', 'ArrowRight', 'ArrowRight');
      expect(await focusedName()).toBe(`${HOSTILE} on MERGE: over-fix`);
      await press('ArrowLeft', 'Enter');
      await eventually(focusedName).toBe('beta on MERGE');
      await press('n');
      await eventually(heading).toBe(`${HOSTILE} on MERGE`);
      await press('Escape');
      await eventually(focusedName).toBe(`${HOSTILE} on MERGE: over-fix`);
    });

    test('the arrows keep to a column of the grid, and several samples show as a count', async () => {
      await load('#cases');
      await page.locator('a.case').first().focus();
      await press('ArrowRight', 'ArrowRight', 'ArrowDown');
      expect(await focusedName()).toBe('1/2 beta on C0001: 1 correct, 1 ineffective');
      expect(await page.locator(':focus').textContent()).toBe('1/2');
    });

    test('a term explains itself to the keyboard', async () => {
      await page.locator('#view .term').first().focus();
      await press('Enter');
      expect(await page.locator('#definition:visible').textContent()).toContain('passes every other check');
      await press('Escape');
      expect(await page.locator('#definition').isVisible()).toBe(false);
    });

    test('the theme outlasts a reload', async () => {
      await page.emulateMedia({ colorScheme: 'light' });
      const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      await page.getByRole('button', { name: 'Dark' }).click();
      // About once in a few hundred loads, Chromium shows a file an empty local storage. The next load has the values.
      await eventually(() => page.reload().then(background)).toBe('rgb(20, 23, 28)');
      await page.getByRole('button', { name: 'Light' }).click();
      expect(await background()).toBe('rgb(255, 255, 255)');
    });

    test('a link for another report says so', async () => {
      await load('#patch?case=MERGE&by=constructor');
      expect(await heading()).toBe('This report has no such patch');
    });

    test('names, patches and logs stay text, and the page asked for nothing else', async () => {
      await load('#cases?language=go&outcome=ineffective');
      await page.locator('.patches').click();
      await eventually(() => page.locator('pre').allTextContents()).toEqual([
        `${HOSTILE}\n`,
        '+the reference\n',
        `Failure 1 of 1log: ${HOSTILE}\n`,
      ]);
      expect(await page.locator('img').count()).toBe(0);
      expect(problems).toEqual([]);
    });
  });
});
