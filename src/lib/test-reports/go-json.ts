import { fullName, type TestReport, type TestResult, toPath } from './report.js';

interface GoEvent {
  Action?: string;
  Package?: string;
  Test?: string;
}

/** Reads `go test -json`. */
export function readGoJson(text: string): TestReport {
  const tests: TestResult[] = [];
  const unfinished = new Set<string>();
  let packagesEnded = 0;
  for (const { Action, Package, Test } of text.split('\n').flatMap(parseEvent)) {
    const name = fullName(Package, Test);
    if (Action === 'start' || Action === 'run') unfinished.add(name).add(fullName(Package));
    if (Action !== 'pass' && Action !== 'fail' && Action !== 'skip') continue;
    unfinished.delete(name);
    if (Test === undefined) packagesEnded++;
    else tests.push({ name, status: Action, path: toPath([Package, ...Test.split('/')]) });
  }
  return { tests, complete: packagesEnded > 0 && unfinished.size === 0 };
}

function parseEvent(line: string): GoEvent[] {
  try {
    const event: GoEvent = line.startsWith('{') ? JSON.parse(line) : {};
    return typeof event.Package === 'string' && typeof (event.Test ?? '') === 'string' ? [event] : [];
  } catch {
    return [];
  }
}
