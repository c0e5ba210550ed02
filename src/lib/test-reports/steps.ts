import { type ReportFormat, type TestReport, testResult, toPath } from './report.js';

type ReadReport = (format: Exclude<ReportFormat, 'exit'>, text: string) => Promise<TestReport>;

const MARK = '\x1e';
const BEGINNING = new RegExp(`${MARK}step (exit|tap|junit|jest) (.*)\\n`, 'g');
const END = new RegExp(`${MARK}status (\\d+)\\n`, 'g');
const MESSAGE_CHARACTERS = 4000;

/** Reads the output of several runners in a row. Each stands between a line with its format and one with its status. */
export async function readSteps(text: string, read: ReadReport): Promise<TestReport> {
  const beginnings = [...text.matchAll(BEGINNING)];
  const reports: TestReport[] = [];
  for (const [index, beginning] of beginnings.entries()) {
    const [line, format, name = ''] = beginning;
    const output = text.slice(beginning.index + line.length, beginnings[index + 1]?.index);
    reports.push(await readStep(name, format as ReportFormat, output, read));
  }
  return {
    tests: reports.flatMap(({ tests }) => tests),
    complete: reports.length > 0 && reports.every(({ complete }) => complete),
  };
}

/** A step is a test of its own too. It fails when its status does and none of its tests accounts for that. */
async function readStep(name: string, format: ReportFormat, text: string, read: ReadReport): Promise<TestReport> {
  const end = [...text.matchAll(END)].at(-1);
  const output = text.slice(0, end?.index);
  const succeeded = end?.[1] === '0';
  const asWhole = testResult([name], succeeded ? 'pass' : 'fail', output.slice(-MESSAGE_CHARACTERS));
  if (format === 'exit') return { tests: [asWhole], complete: end !== undefined };

  const report = await read(format, output);
  const tests = report.tests.map((test) => ({
    ...test,
    name: `${name} > ${test.name}`,
    path: toPath([name, ...test.path]),
  }));
  const isExplained = report.complete && (succeeded || tests.some(({ status }) => status === 'fail'));
  const unexplained = { ...asWhole, status: 'fail' } as const;
  return { tests: isExplained ? tests : [...tests, unexplained], complete: end !== undefined };
}
