import type { ReportFormat, TestReport } from './report.js';

type Reader = (text: string) => TestReport | Promise<TestReport>;

// Loaded on demand: a run that is served from the store needs none of them.
const READERS: Readonly<Record<Exclude<ReportFormat, 'exit'>, () => Promise<Reader>>> = {
  tap: async () => (await import('./tap.js')).readTap,
  junit: async () => (await import('./junit.js')).readJunit,
  'go-json': async () => (await import('./go-json.js')).readGoJson,
  automake: async () => (await import('./automake.js')).readAutomake,
  ctest: async () => (await import('./ctest.js')).readCtest,
  unittest: async () => (await import('./unittest.js')).readUnittest,
  jest: async () => (await import('./jest.js')).readJest,
  cargo: async () => (await import('./cargo.js')).readCargo,
  steps: async () => async (text) => (await import('./steps.js')).readSteps(text, readReport),
};

export async function readReport(format: Exclude<ReportFormat, 'exit'>, text: string): Promise<TestReport> {
  return (await READERS[format]())(text);
}
