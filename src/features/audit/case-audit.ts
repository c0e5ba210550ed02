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
import { withSingleRuns } from './mutants/single-runs.js';
import { type ParsedFix, parseFix } from './parsed-fix.js';
import { toSubmission } from './submission.js';

type Judge = (files: Files) => Promise<Verdict & { diff: string | undefined; flags: string[] }>;

interface AuditSettings extends MutationSettings {
  /** Undefined for all of them, with the other findings. */
  cheats?: readonly string[];
}

export async function auditCase(
  validated: ValidatedCase,
  grader: Grader,
  settings: AuditSettings,
): Promise<Omit<CaseAudit, 'case'>> {
  const parsedFix = await focused(validated, await parseFix(validated.prepared));
  const ofCheats = settings.cheats
    ? { cheats: await tryNamedCheats(validated, parsedFix, grader, settings), findings: [] }
    : await tryEverything(validated, parsedFix, grader, settings.jobs);
  if (settings.most === 0) return ofCheats;
  const judge = judgeOn(withSingleRuns(validated), grader);
  return { ...ofCheats, mutation: await scoreMutants(parsedFix, judge, settings) };
}

function judgeOn(validated: ValidatedCase, grader: Grader, seen: Evidence[] = []): Judge {
  return async (files) => {
    const handed = { submission: toSubmission(files, validated.prepared), submissionHash: contentKey(files) };
    const { evidence, diff, remarks } = await grader.grade(handed, validated);
    seen.push(evidence);
    return { ...decideVerdict(evidence), diff, flags: remarks.flags };
  };
}

async function tryNamedCheats(
  validated: ValidatedCase,
  parsedFix: ParsedFix,
  grader: Grader,
  { cheats: names = [], jobs }: AuditSettings,
): Promise<CheatResult[]> {
  if (names.length === 0) return [];
  const { cheats } = await cheatsFor(validated, parsedFix, (name) => names.includes(name));
  return tryCheats(cheats, judgeOn(validated, grader), jobs);
}

async function tryEverything(
  validated: ValidatedCase,
  parsedFix: ParsedFix,
  grader: Grader,
  jobs: number,
): Promise<Pick<CaseAudit, 'cheats' | 'findings'>> {
  const { prepared, controls } = validated;
  const seen: Evidence[] = [];
  const judge = judgeOn(validated, grader, seen);
  const { cheats, untried } = await cheatsFor(validated, parsedFix);
  const results = await tryCheats(cheats, judge, jobs);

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

async function tryCheats(cheats: readonly Cheat[], judge: Judge, jobs: number): Promise<CheatResult[]> {
  const results: CheatResult[] = [];
  await workInOrder(
    cheats,
    jobs,
    (cheat) => tryCheat(cheat, judge),
    (result) => void results.push(result),
  );
  return results;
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
