// The closing line of a CI run, from vitest's JSON reports and the number of steps that failed.
import { existsSync, readFileSync } from 'node:fs';

const [failedSteps, ...files] = process.argv.slice(2);
const reports = files.filter((file) => existsSync(file)).map((file) => JSON.parse(readFileSync(file, 'utf8')));
const total = (field) => reports.reduce((sum, report) => sum + report[field], 0);

// A step that failed without a failing test, such as the linter, counts as one failure.
const failedOtherwise = Number(failedSteps) - reports.filter((report) => report.numFailedTests > 0).length;
const failed = total('numFailedTests') + Math.max(0, failedOtherwise);

console.log(`\n${total('numPassedTests')} passed, ${failed} failed`);
process.exitCode = failed === 0 && total('numPassedTests') > 0 ? 0 : 1;
