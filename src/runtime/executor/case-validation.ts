import { caseWarnings } from '../../engine/controls/advisories.js';
import { type CheckControls, runControls } from '../../engine/controls/controls.js';
import type { Controlled } from '../../engine/phases/phases.js';
import { prepareSubject, type Subject } from '../../engine/prepare/prepared-case.js';
import { countsOf } from '../../engine/probes/controls.js';
import { type Fault, faultOf } from '../../engine/verdict/faults.js';
import { type Case, commandOf } from '../../inputs/cases/schema.js';
import type { Sandbox } from '../../platform/sandbox/sandbox.js';
import type { CaseConditions, CheckConditions } from '../../store/case-records.js';
import type { Database } from '../../store/database.js';
import { findControls, forgetControls, saveControls } from '../../store/executed.js';

/** Whether a case may judge patches on this machine. */
export type Standing = ({ fault?: undefined } & Controlled) | { fault: Fault; subject?: Subject };

/** Prepares a case and runs its controls. Only controls that passed are stored, so a mended machine is noticed. */
export async function establish(
  spec: Case,
  sandbox: Sandbox,
  database: Database,
  storedControls: 'reuse' | 'ignore',
  isClean = false,
): Promise<Standing> {
  let subject: Subject | undefined;
  try {
    subject = await prepareSubject(spec, sandbox, isClean);
    const stored = storedControls === 'reuse' && findControls(database, subject.key);
    if (stored) return { subject, controls: stored };
    const controls = await runControls(subject);
    saveControls(database, subject.key, controls);
    return { subject, controls };
  } catch (error) {
    const fault = faultOf(error);
    if (subject && fault.blames === 'case') forgetControls(database, subject.key);
    return { fault, subject };
  }
}

export function conditionsOf(controlled: Controlled): CaseConditions {
  const { subject, controls } = controlled;
  const checks = subject.checks.map(({ name, build, run, repeats, written_by }): [string, CheckConditions] => {
    const { expected, leftOut, timeoutSeconds, runs } = controls.checks[name] as CheckControls;
    const learnt = { timeoutSeconds, requiredTests: expected.required.length, leftOut, controlRuns: runs };
    return [name, { command: commandOf({ build, run }), repeats, ...learnt, writtenBy: written_by }];
  });
  return {
    toolchain: subject.toolchain.versions,
    build: subject.spec.build,
    checks: Object.fromEntries(checks),
    ...(controls.probe && { probe: countsOf(controls.probe) }),
    warnings: caseWarnings(controlled),
  };
}
