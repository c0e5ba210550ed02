import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { findProgram } from '../../dist/platform/host/programs.js';

const QUIET = ['--disable-background-networking', '--disable-component-update', '--disable-quic', '--disable-gpu'];

/** Ubuntu packages Chromium only as a snap, so there the tests use any Chrome that is installed. */
export const BROWSER = [process.env.CHROMIUM, 'chromium', 'google-chrome', 'chromium-browser']
  .map((name) => name && findProgram(name))
  .find(Boolean);

export const launch = () => chromium.launch({ executablePath: BROWSER, args: QUIET });

/** Opens a file offline. `problems` collects script errors, alerts and every request besides the file's own. */
export async function openPage(browser, file, options = {}) {
  const page = await (await browser.newContext({ offline: true, ...options })).newPage();
  const address = pathToFileURL(file).href;
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('dialog', (dialog) => problems.push(`alert: ${dialog.message()}`) && dialog.dismiss());
  page.on('request', (request) => request.url().split('#')[0] !== address && problems.push(request.url()));
  await page.goto(address);
  return { page, problems };
}
