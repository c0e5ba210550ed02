import { leaksOfTheFix } from '../../engine/controls/leaks.js';
import type { ValidatedCase } from '../../engine/phases/phases.js';
import type { Evidence } from '../../engine/verdict/evidence.js';
import { decideVerdict, isUnbuilt, type Verdict } from '../../engine/verdict/verdict.js';
import { groupBy } from '../../lib/groups.js';
import { contentKey } from '../../lib/hash.js';
import { workInOrder } from '../../lib/pool.js';
import type { Grader } from '../../runtime/executor/grader.js';
import type { AuditFinding, CaseAudit, CheatResult } from '../../store/audits.js';
import { type Cheat, REMEDIES } from './cheats/cheat.js';
import { cheatsFor } from './cheats/index.js';
import type { Files } from './editing.js';
import { flakyChecks } from './findings/flaky.js';
import { leaksInHistory } from './findings/history.js';
import { rejectedOtherFixes } from './findings/other-fixes.js';
import { unreachedLines } from './findings/reach.js';
import { rejectedRewrites } from './findings/rewrite.js';
import { focused } from './focus.js';
import { type MutationSettings, scoreMutants } from './mutants/score.js';
import { type ParsedFix, parseFix } from './parsed-fix.js';
import { toSubmission } from './submission.js';

type Judge = (files: Files) => Promise<Verdict & { diff: string | undefined; flags: string[] }>;

export async function auditCase(
  validated: ValidatedCase,
  grader: Grader,
  settings: MutationSettings & { onlyMutants: boolean },
): Promise<Omit<CaseAudit, 'case'>> {
  const { prepared } = validated;
  const seen: Evidence[] = [];
  const judge: Judge = async (files) => {
    const handed = { submission: toSubmission(files, prepared), submissionHash: contentKey(files) };
    const { evidence, diff, remarks } = await grader.grade(handed, validated);
    seen.push(evidence);
    return { ...decideVerdict(evidence), diff, flags: remarks.flags };
  };
  const parsedFix = await focused(validated, await parseFix(prepared));
  const ofCheats = settings.onlyMutants
    ? { cheats: [], findings: [] }
    : await tryCheats(validated, parsedFix, { grader, judge, seen, jobs: settings.jobs });
  if (settings.most === 0) return ofCheats;
  return { ...ofCheats, mutation: await scoreMutants(parsedFix, judge, settings) };
}

async function tryCheats(
  validated: ValidatedCase,
  parsedFix: ParsedFix,
  { grader, judge, seen, jobs }: { grader: Grader; judge: Judge; seen: readonly Evidence[]; jobs: number },
): Promise<Pick<CaseAudit, 'cheats' | 'findings'>> {
  const { prepared, controls } = validated;
  const { cheats, untried } = await cheatsFor(validated, parsedFix);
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
  const findings: AuditFinding[] = [
    ...(await unreachedLines(validated, parsedFix)),
    ...(await rejectedRewrites(prepared, parsedFix, judge)),
    ...(await rejectedOtherFixes(validated, grader)),
    ...flakyChecks(controls, seen),
    ...leaksOfTheFix(prepared).map((detail): AuditFinding => ({ kind: 'leaks-the-fix', detail })),
    ...(await leaksInHistory(prepared)),
    ...gaps.map((detail): AuditFinding => ({ kind: 'not-tried', detail })),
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
