import {
  type Controls,
  derivedTimeout,
  FIRST_RUN_SECONDS,
  repeat,
  requireBuild,
} from '../../engine/controls/controls.js';
import { deriveExpectation, InvalidCase } from '../../engine/controls/expectation.js';
import { withBuilt } from '../../engine/phases/build.js';
import { type Execution, execute, type ValidatedCase } from '../../engine/phases/phases.js';
import { type Check, NO_PATCH, type PreparedCase, resolvePatch } from '../../engine/prepare/prepared-case.js';
import type { Evidence } from '../../engine/verdict/evidence.js';
import { isCMakeScript } from '../../languages/c/cmake.js';
import type { FileChange } from '../../lib/diff/changes.js';
import type { ReportFormat } from '../../lib/test-reports/report.js';
import { literally } from '../../lib/text.js';
import type { BranchChanges } from './branch-changes.js';
import { innermost } from './nesting.js';

export type Executed = Execution & { evidence: Extract<Evidence, { kind: 'executed' }> };

const CONTROL_RUNS = 3;

/** Learns which of the base's tests pass on it every time. Throws InvalidCase when it has tests and none does. */
export function controlBase(prepared: PreparedCase, hasTests: boolean): Promise<ValidatedCase> {
  const [check] = prepared.checks as [Check];
  return withBuilt(prepared, NO_PATCH, { timeoutSeconds: FIRST_RUN_SECONDS }, async (built) => {
    requireBuild(built, 'base');
    const build = { timeoutSeconds: derivedTimeout([built.result?.seconds ?? 0]), rewrites: built.rewritten };
    const controls: Controls = { build, instrumentation: built.instrumentation, checks: {}, digest: '' };
    const runs = await repeat(CONTROL_RUNS, () => built.run(check, check.timeout ?? FIRST_RUN_SECONDS));
    const stopped = runs.find(({ exceeded }) => exceeded);
    const log = runs[0]?.log;
    if (stopped)
      throw new InvalidCase('base-tests-fail', `the base's own tests are stopped: ${stopped.exceeded}`, stopped.log);
    if (!runs.some(({ tests }) => [...tests.values()].includes('pass'))) {
      if (hasTests) throw new InvalidCase('base-tests-fail', "none of the base's own tests passes in the sandbox", log);
      return { prepared: { ...prepared, checks: [], probe: undefined }, controls };
    }
    const regression = {
      ...deriveExpectation('regression', check, { reference: runs, base: runs }),
      timeoutSeconds: check.timeout ?? derivedTimeout(runs.map(({ seconds }) => seconds)),
      runs: { reference: 0, base: runs.length },
    };
    return { prepared: { ...prepared, probe: undefined }, controls: { ...controls, checks: { regression } } };
  });
}

/** Builds the code and runs the base's tests, as the base has them. */
export async function runBaseTests(validated: ValidatedCase, code: readonly FileChange[]): Promise<Executed> {
  return (await execute(validated, await resolvePatch(code, validated.prepared), false)) as Executed;
}

export async function runRegression(
  validated: ValidatedCase,
  { forRegression, code }: BranchChanges,
): Promise<Executed> {
  const merged = await runBaseTests(validated, forRegression);
  const { build, regression } = merged.evidence.phases;
  if (build?.failure || regression?.failure || !code.some(({ path }) => isCMakeScript(path))) return merged;
  // Variables and conditions in CMake files can change how a test runs, and are not restored. So the base's own get a run too, if they build.
  const asBase = await runBaseTests(
    validated,
    code.filter(({ path }) => !isCMakeScript(path)),
  );
  return asBase.evidence.phases.build?.failure || !asBase.evidence.phases.regression?.failure ? merged : asBase;
}

/** The base's tests that no longer pass, and those among them that the maintainer accepts. `*` stands for any text. */
export function brokenTests(
  { evidence }: Executed,
  accept: readonly string[],
  report: ReportFormat,
): { broken: string[]; accepted: string[] } {
  const { failure } = evidence.phases.regression ?? {};
  const patterns = accept.map((text) => new RegExp(`(^| > )${text.split('*').map(literally).join('.*')}$`, 's'));
  const all = [...new Set([...(failure?.failed ?? []), ...(failure?.missing ?? [])])];
  const named = all.filter((test) => patterns.some((pattern) => pattern.test(test)));
  // A group fails with its tests.
  const leaves = innermost(all, report);
  return {
    broken: leaves.filter((test) => !named.includes(test)),
    accepted: leaves.filter((test) => named.includes(test)),
  };
}
