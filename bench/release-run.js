// One run of bench/release.js, in a process of its own: `node bench/release-run.js CHECKOUT OPTIONS SUITE PREDICTIONS...`.
import { pathToFileURL } from 'node:url';
import { withFolder } from './measure.js';
import { measure } from './steps.js';

const [checkout, options, suite, ...predictions] = process.argv.slice(2);
const { run } = await import(pathToFileURL(`${checkout}/dist/index.js`));

const verdicts = [];
let first;
const started = performance.now();
function onResult({ case: id, system, outcome, reason }) {
  first ??= performance.now() - started;
  verdicts.push({ case: id, system, outcome, reason });
}
const measured = await measure(() =>
  withFolder((store) => run(suite, predictions, { ...JSON.parse(options), store, onResult })),
);
console.log(JSON.stringify({ ...measured, first, verdicts }));
