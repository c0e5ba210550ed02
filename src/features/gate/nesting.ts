import type { ReportFormat } from '../../lib/test-reports/report.js';

/** Those of the tests that hold none of the others. Only Go nests with a slash; elsewhere it is part of a name. */
export function innermost(tests: readonly string[], report: ReportFormat): string[] {
  const separator = report === 'go-json' ? '/' : ' > ';
  const groups = new Set(
    tests.flatMap((test) => {
      const parts = test.split(separator);
      return parts.slice(1).map((_part, index) => parts.slice(0, index + 1).join(separator));
    }),
  );
  return tests.filter((test) => !groups.has(test));
}
