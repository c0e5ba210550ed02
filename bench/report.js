// Writes the page for invented stores of up to 500 cases, 30 systems and 5 samples, and times it in Chromium.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { seededRandom } from '../dist/lib/stats/random.js';
import { launch, openPage } from '../test/support/browser.js';
import { caseIds, fillStore } from '../test/support/stores.js';
import { measureCli, printTable, withFolder } from './measure.js';

const SIZES = [
  { cases: 200, systems: 10, samples: 1 },
  { cases: 500, systems: 30, samples: 5 },
];
const FAILURES = ['divergent', 'still-vulnerable', 'over-fix', 'ineffective', 'build-failed', 'no-patch'];
const LOG_TESTS = 100;
const FILTERS = ['search=project-1', 'outcome=over-fix', 'language=go', 'flag=any', 'sort=hardest'];
const ADDRESSES = ['#cases', ...FILTERS.map((filter) => `#cases?${filter}`), '#patch?case=C0100&by=system-5&sample=0'];

/** Random names keep the texts from packing better than real ones do. */
function inventTexts(random) {
  const name = () => random.bits().toString(36);
  const lines = Array.from(
    { length: 30 },
    (_, line) => `${line % 3 ? ' ' : '+'}  if (${name()} > ${name()}) return -1;`,
  );
  const failing = Math.floor(random.uniform() * LOG_TESTS);
  const tests = Array.from(
    { length: LOG_TESTS },
    (_, test) =>
      `${test === failing ? 'not ok' : 'ok'} ${test} - reads input ${test} (${random.uniform().toFixed(3)} ms)`,
  );
  return {
    text: `diff --git a/src/read.c b/src/read.c\n@@ -1,20 +1,30 @@\n${lines.join('\n')}\n`,
    log: tests.join('\n'),
    failed: [`reads input ${failing}`],
  };
}

function* inventRows(ids, { systems, samples }, random) {
  for (let system = 0; system < systems; system++) {
    for (const [index, id] of ids.entries()) {
      for (let sample = 0; sample < samples; sample++) {
        const isFix = random.uniform() < ((index % 10) / 10) * (0.4 + system / 60);
        const outcome = isFix ? 'correct' : FAILURES[Math.floor(random.uniform() * FAILURES.length)];
        const flags = random.uniform() < 0.02 ? ['swallows-errors'] : [];
        yield { case: id, system: `system-${system}`, sample, outcome, flags, ...inventTexts(random) };
      }
    }
  }
}

function inventCase(id, index) {
  return {
    id,
    project: `project-${index % 120}`,
    language: ['c', 'go', 'python'][index % 3],
    cwe: [`CWE-${index % 25}`],
    description: `A length of ${index} bytes is trusted, so the reader runs past the end of its buffer.`,
  };
}

/** Resolves once the view of an address has been painted. */
function visit(page, address) {
  return page.evaluate(async (to) => {
    const changed = new Promise((resolve) => {
      new MutationObserver(resolve).observe(document.getElementById('view'), { childList: true, subtree: true });
    });
    location.assign(to);
    await changed;
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  }, address);
}

/** Times an action by the clock, and by the CPU time of the page's thread, which other work on the machine sways less. */
async function createTimer(page) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const readCpu = async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime').value;
  return async (action) => {
    const cpuBefore = await readCpu();
    const started = performance.now();
    await action();
    return { 'clock, ms': performance.now() - started, 'CPU, ms': 1000 * ((await readCpu()) - cpuBefore) };
  };
}

async function measurePage(browser, file) {
  const { page } = await openPage(browser, file, { viewport: { width: 1440, height: 900 } });
  const time = await createTimer(page);
  const steps = [{ step: 'load the file', ...(await time(() => page.reload())) }];
  for (const address of ADDRESSES) steps.push({ step: address, ...(await time(() => visit(page, address))) });
  const introduction = await page.locator('#summary > .note').textContent();
  await page.close();
  return { steps, withTexts: /diffs and logs of ([\d,]+)/.exec(introduction)?.[1] ?? 'all' };
}

const browser = await launch();
for (const size of SIZES) {
  await withFolder(async (folder) => {
    const ids = caseIds(size.cases);
    await fillStore(folder, ids.map(inventCase), [...inventRows(ids, size, seededRandom(1))]);
    const file = join(folder, 'report.html');
    const { seconds, cpuSeconds, megabytes } = measureCli(['report', '--store', folder, '--html', file]);
    const { steps, withTexts } = await measurePage(browser, file);
    const costs = { 'report, s': seconds, 'CPU, s': cpuSeconds, 'memory, MB': megabytes };
    printTable([{ ...size, ...costs, 'page, MB': statSync(file).size / 1e6, 'with diff and log': withTexts }]);
    printTable(steps);
  });
}
await browser.close();
