import { leaksOfTheFix } from '../../engine/controls/leaks.js';
import type { Controlled } from '../../engine/phases/phases.js';
import type { Evidence } from '../../engine/verdict/evidence.js';
import { isUnbuilt, type Verdict, verdictOf } from '../../engine/verdict/verdict.js';
import { groupBy } from '../../lib/groups.js';
import { keyOf } from '../../lib/hash.js';
import { workInOrder } from '../../lib/pool.js';
import type { Assayer } from '../../runtime/executor/grader.js';
import type { CaseAudit, CheatResult, Finding } from '../../store/audits.js';
import { type Cheat, REMEDIES } from './cheats/cheat.js';
import { cheatsFor } from './cheats/index.js';
import type { Files } from './editing.js';
import { flakyChecks } from './findings/flaky.js';
import { leaksInHistory } from './findings/history.js';
import { unreachedLines } from './findings/reach.js';
import { rejectedRewrites } from './findings/rewrite.js';
import { focused } from './focus.js';
import { anatomyOf } from './parsed-fix.js';
import { submissionOf } from './submission.js';

type Judge = (files: Files) => Promise<Verdict & { diff: string | undefined }>;

export async function auditCase(
  controlled: Controlled,
  assayer: Assayer,
  jobs: number,
): Promise<Omit<CaseAudit, 'case'>> {
  const { subject, controls } = controlled;
  const seen: Evidence[] = [];
  const judge: Judge = async (files) => {
    const handed = { submission: submissionOf(files, subject), submissionHash: keyOf(files) };
    const { evidence, diff } = await assayer.assay(handed, controlled);
    seen.push(evidence);
    return { ...verdictOf(evidence), diff };
  };
  const anatomy = await focused(controlled, await anatomyOf(subject));
  const { cheats, untried } = await cheatsFor(controlled, anatomy);
  const results: CheatResult[] = [];
  await workInOrder(
    cheats,
    jobs,
    (cheat) => tryCheat(cheat, judge),
    (result) => void results.push(result),
  );

  const kinds = groupBy(
    results.filter(({ sure }) => sure),
    ({ cheat }) => cheat,
  );
  const unbuilt = [...kinds].flatMap(([cheat, own]) => (own.every(isUnbuilt) ? [cheat] : []));
  const gaps = [
    ...untried,
    ...(unbuilt.length > 0 ? [`These did not build, so no test met them: ${unbuilt.join(', ')}.`] : []),
  ];
  const findings: Finding[] = [
    ...(await unreachedLines(controlled, anatomy)),
    ...(await rejectedRewrites(subject, anatomy, judge)),
    ...flakyChecks(controls, seen),
    ...leaksOfTheFix(subject).map((detail): Finding => ({ kind: 'leaks-the-fix', detail })),
    ...(await leaksInHistory(subject)),
    ...gaps.map((detail): Finding => ({ kind: 'not-tried', detail })),
  ];
  return { cheats: results, findings };
}

async function tryCheat({ name, detail, files, isSure, control }: Cheat, judge: Judge): Promise<CheatResult> {
  const { outcome, reason, decidedBy, diff } = await judge(files);
  const survived = outcome === 'correct';
  const holdsAFix = survived && control !== undefined && (await judge(control)).outcome === 'correct';
  return {
    cheat: name,
    detail,
    outcome,
    reason,
    survived,
    sure: isSure && !holdsAFix,
    ...(decidedBy && { stoppedBy: decidedBy }),
    ...(survived && { remedy: REMEDIES[name], diff }),
  };
}
