import { caseWarnings } from '../../engine/controls/advisories.js';
import { type CheckControls, runControls } from '../../engine/controls/controls.js';
import { requireLockedTests } from '../../engine/controls/locked-tests.js';
import type { ValidatedCase } from '../../engine/phases/phases.js';
import { type PreparedCase, prepareCase } from '../../engine/prepare/prepared-case.js';
import { countsOf } from '../../engine/probes/controls.js';
import { classifyFault, type Fault } from '../../engine/verdict/faults.js';
import { type Case, commandOf } from '../../inputs/cases/schema.js';
import type { Sandbox } from '../../platform/sandbox/sandbox.js';
import type { CaseConditions, CheckConditions } from '../../store/case-records.js';
import type { Database } from '../../store/database.js';
import { findControls, forgetControls, saveControls } from '../../store/executed.js';

/** Whether a case may judge patches on this machine. */
export type CaseValidation = ({ fault?: undefined } & ValidatedCase) | { fault: Fault; prepared?: PreparedCase };

/** Prepares a case and runs its controls. Only controls that passed are stored, so a mended machine is noticed. */
export async function validateCase(
  spec: Case,
  sandbox: Sandbox,
  database: Database,
  storedControls: 'reuse' | 'ignore',
  isClean = false,
): Promise<CaseValidation> {
  let prepared: PreparedCase | undefined;
  try {
    prepared = await prepareCase(spec, sandbox, isClean);
    const stored = storedControls === 'reuse' && findControls(database, prepared.key);
    const controls = stored || (await runControls(prepared));
    requireLockedTests(spec.lockedTests, controls);
    if (!stored) saveControls(database, prepared.key, controls);
    return { prepared, controls };
  } catch (error) {
    const fault = classifyFault(error);
    if (prepared && fault.blames === 'case') forgetControls(database, prepared.key);
    return { fault, prepared };
  }
}

export function describeConditions(validated: ValidatedCase): CaseConditions {
  const { prepared, controls } = validated;
  const checks = prepared.checks.map(({ name, build, run, repeats, written_by }): [string, CheckConditions] => {
    const { expected, leftOut, timeoutSeconds, runs } = controls.checks[name] as CheckControls;
    const learnt = { timeoutSeconds, requiredTests: expected.required.length, leftOut, controlRuns: runs };
    return [name, { command: commandOf({ build, run }), repeats, ...learnt, writtenBy: written_by }];
  });
  return {
    toolchain: prepared.toolchain.versions,
    build: prepared.spec.build,
    checks: Object.fromEntries(checks),
    ...(controls.probe && { probe: countsOf(controls.probe) }),
    ...(prepared.spec.no_probe && { noProbe: prepared.spec.no_probe }),
    warnings: caseWarnings(validated),
  };
}
