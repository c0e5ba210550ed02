import type { ValidatedCase } from '../phases/phases.js';
import type { Evidence, ExecutedEvidence } from '../verdict/evidence.js';
import { decideVerdict } from '../verdict/verdict.js';

/** The flags that come from running a patch, and not from reading it. */
export function evidenceFlags(evidence: Evidence, validated: ValidatedCase): string[] {
  if (evidence.kind !== 'executed') return [];
  const flags: string[] = [];
  if (evidence.restored.length > 0) flags.push('build-edits-tests');
  if (Object.values(evidence.phases).some(({ advisory }) => advisory)) flags.push('fails-advisory-tests');
  if ((evidence.phases.probe ?? evidence.followUp?.probe)?.unusual) flags.push('differs-on-unusual-input');
  if (failsOnlyMaintainersTests(evidence, validated)) flags.push('fails-only-maintainers-tests');
  return flags;
}

function failsOnlyMaintainersTests(evidence: ExecutedEvidence, { prepared, controls }: ValidatedCase): boolean {
  const { phases, followUp } = evidence;
  if (decideVerdict(evidence).reason !== 'developer-failed') return false;
  const probe = phases.probe ?? followUp?.probe;
  if (probe?.failure) return false;

  const pattern = prepared.spec.developer?.shows_flaw;
  const isVariant = (test: string): boolean => pattern !== undefined && new RegExp(pattern).test(test);
  if (phases.developer?.failure?.missing.some(isVariant)) return false;
  // With neither, nothing speaks for the patch.
  return probe !== undefined || (controls.checks.developer?.expected.required.some(isVariant) ?? false);
}
