import { remember } from '../memo.js';
import { findJsonObjects } from './json-values.js';
import { fullName, type TestReport, type TestResult, toPath } from './report.js';

interface GoEvent {
  Action?: string;
  Package?: string;
  Test?: string;
  Output?: string;
}

/** Reads `go test -json`. The program's output comes inside events of its own. */
export function readGoJson(text: string): TestReport {
  const tests: TestResult[] = [];
  const unfinished = new Set<string>();
  const outputs = new Map<string, string[]>();
  let packagesEnded = 0;
  for (const { Action, Package, Test, Output } of text.split('\n').flatMap(parseEvents)) {
    const name = fullName(Package, Test);
    if (Action === 'start' || Action === 'run') unfinished.add(name).add(fullName(Package));
    if (Action === 'output') remember(outputs, name, () => []).push(String(Output));
    if (Action !== 'pass' && Action !== 'fail' && Action !== 'skip') continue;
    const wasRunning = unfinished.delete(name);
    if (Test === undefined) packagesEnded++;
    // Before the first test starts, go also makes events of the program's lines that look like results.
    if (Test === undefined || !wasRunning) continue;
    const message = Action === 'fail' ? outputs.get(name)?.join('') : undefined;
    tests.push({ name, status: Action, path: toPath([Package, ...Test.split('/')]), ...(message && { message }) });
  }
  return { tests, complete: packagesEnded > 0 && unfinished.size === 0 };
}

function parseEvents(line: string): GoEvent[] {
  const events = findJsonObjects(line, /\{"(?:Time|Action|Package)":/g) as GoEvent[];
  return events.filter(({ Package, Test }) => typeof Package === 'string' && typeof (Test ?? '') === 'string');
}
