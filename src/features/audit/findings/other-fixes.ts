import type { ValidatedCase } from '../../../engine/phases/phases.js';
import { decideVerdict } from '../../../engine/verdict/verdict.js';
import { renderDiff } from '../../../lib/diff/render.js';
import type { Grader } from '../../../runtime/executor/grader.js';
import type { AuditFinding } from '../../../store/audits.js';
import { toFindings } from './rewrite.js';

/** The controls run other fixes through the checks alone. As candidates they also meet the challenges. */
export async function rejectedOtherFixes(validated: ValidatedCase, grader: Grader): Promise<AuditFinding[]> {
  const findings: AuditFinding[] = [];
  for (const { name, changes, key } of validated.prepared.otherFixes) {
    const submission = { kind: 'patch', text: renderDiff(changes) } as const;
    const { evidence } = await grader.grade({ submission, submissionHash: key }, validated);
    findings.push(...toFindings('rejects-the-fix', `The other fix ${name}`, decideVerdict(evidence)));
  }
  return findings;
}
