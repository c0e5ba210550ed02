import type { Controls } from '../../../engine/controls/controls.js';
import type { Evidence } from '../../../engine/verdict/evidence.js';
import { distinct } from '../../../lib/groups.js';
import { counted } from '../../../lib/text.js';
import type { AuditFinding } from '../../../store/audits.js';

const MOST_NAMED = 5;

/** What the controls left out as unstable, and what proved so while the cheats ran. */
export function flakyChecks({ checks, probe }: Controls, seen: readonly Evidence[]): AuditFinding[] {
  const details = Object.entries(checks).flatMap(([name, { leftOut }]) => {
    const excused = seen.flatMap(
      (one) => (one.kind === 'executed' && one.phases[name as keyof typeof checks]?.excused) || [],
    );
    const tests = distinct([...leftOut.filter(({ why }) => why === 'unstable').map(({ test }) => test), ...excused]);
    const named = tests.slice(0, MOST_NAMED).join('; ');
    return tests.length > 0 ? [`${name}: ${counted(tests.length, 'test')} passed only now and then: ${named}.`] : [];
  });
  if (probe?.unstable) details.push(`probe: ${counted(probe.unstable, 'input')} behaved otherwise when run again.`);
  return details.map((detail) => ({ kind: 'flaky-check', detail }));
}
