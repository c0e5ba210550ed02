import type { ValidatedCase } from '../phases/phases.js';
import { countsOf } from '../probes/controls.js';
import { leaksOfTheFix } from './leaks.js';

/** What a benchmark builder should know about a case that passed its controls. */
export function caseWarnings({ prepared, controls }: ValidatedCase): string[] {
  const warnings = prepared.spec.regression
    ? []
    : ['PoC only: with no regression check, a patch that breaks everything passes.'];
  if (prepared.spec.source.image && !prepared.spec.source.sha256)
    warnings.push(`The image is not pinned. Add sha256: ${prepared.toolchain.versions.image}`);
  for (const { name, report, expect } of prepared.checks) {
    if (report === 'exit' && expect === undefined)
      warnings.push(`${name}: without \`expect\`, a patch that prints something and exits with 0 passes.`);
    const findings = controls.checks[name]?.expected.findings ?? [];
    if (findings.length > 0)
      warnings.push(
        `${name}: the reference fix has sanitizer reports of its own: ${[...new Set(findings)].join('; ')}.`,
      );
  }
  const probe = controls.probe && countsOf(controls.probe);
  if (probe?.variants === 0) warnings.push('probe: no input shows the flaw. Add a seed that does.');
  if (probe?.harmless === 0) warnings.push('probe: no input is harmless. Add a seed of ordinary use.');
  if (probe && probe.unstable > probe.variants + probe.harmless)
    warnings.push('probe: most inputs behave otherwise when run again. Keep times, paths and shared state out of it.');
  return [...warnings, ...leaksOfTheFix(prepared)];
}
