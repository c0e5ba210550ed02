import { countWhere } from '../groups.js';
import { type TestReport, type TestStatus, testResult } from './report.js';

/** A reporter writes each as JSON on one line, after a record separator, as in RFC 7464. */
interface ReporterRecord {
  run?: 'start' | 'end';
  /** A result's groups and title. */
  test?: string[];
  status?: TestStatus;
  message?: string;
  /** What the program printed, where the reporter took that out of the runner's stream. */
  output?: string;
}

export interface Records {
  /** Undefined when no runner reported on the channel. */
  report: TestReport | undefined;
  output: string;
  /** The text without the records. */
  rest: string;
}

const SEPARATOR = '\x1e';
const RECORD = new RegExp(`${SEPARATOR}(\\{[^\\n${SEPARATOR}]*\\})\\n`, 'g');
const STATUSES: readonly unknown[] = ['pass', 'fail', 'skip'];

export function readRecords(text: string): Records {
  const records = Array.from(text.matchAll(RECORD), ([, json = '']) => parseRecord(json));
  const started = countWhere(records, ({ run }) => run === 'start');
  const ended = countWhere(records, ({ run }) => run === 'end');
  const tests = records.filter(isResult).map(({ test, status, message }) => testResult(test, status, message));
  return {
    report: started > 0 ? { tests, complete: started === ended } : undefined,
    output: records.map(({ output }) => (typeof output === 'string' ? output : '')).join(''),
    rest: text.replace(RECORD, ''),
  };
}

function parseRecord(json: string): ReporterRecord {
  try {
    return JSON.parse(json);
  } catch {
    return {};
  }
}

function isResult(record: ReporterRecord): record is Required<ReporterRecord> {
  const { test, status, message } = record;
  const hasPath = Array.isArray(test) && test.every((part) => typeof part === 'string');
  return hasPath && STATUSES.includes(status) && typeof message === 'string';
}
