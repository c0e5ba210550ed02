import type { CheckName } from '../../inputs/cases/schema.js';
import type { Refusal } from '../../inputs/predictions/prediction.js';
import type { Exceeded } from '../../platform/sandbox/limits.js';

/** Part of every result's key. Raise it with any change that could give a patch other evidence. */
export const GRADER_VERSION = 6;

export type Phase = 'build' | CheckName | 'probe';
export const PHASES: readonly Phase[] = ['build', 'poc', 'regression', 'developer', 'probe'];

export type Symptom =
  Exceeded | 'sanitizer-report' | 'tests-failed' | 'exit-status' | 'no-positive-sign' | 'differs' | 'forged';

/** Why a run of a phase is not a pass. */
export interface Failure {
  symptom: Symptom;
  status: number | null;
  /** Tests that were reported as failed. */
  failed: string[];
  /** Required tests that were skipped or never reported. */
  missing: string[];
  /** Beside missing tests: those that passed, and that no control run had. */
  appeared?: string[];
  /** Sanitizer reports beyond the reference's. */
  findings: string[];
  /** The failure is the vulnerability itself, not merely other behaviour. */
  showsFlaw?: boolean;
  /** What kept the phase from running to its end, twice. */
  cause?: string;
  /** How the check's challenge showed that its pass was forged. */
  forgery?: string;
}

/** An input on which a candidate differs, and what each side does with it. */
export interface ProbeFinding {
  /** Its bytes, one character each. */
  input: string;
  /** False when it shows only after the inputs before it. */
  isAlone: boolean;
  vulnerable: string;
  reference: string;
  candidate: string;
  /** How many of the inputs that were run differed. */
  differing: number;
  of: number;
}

export interface PhaseEvidence {
  failure?: Failure;
  /** Runs made. The last is the one that failed, if one did. */
  runs: number;
  seconds: number;
  /** Sanitizer reports that the reference has too. */
  sharedFindings?: string[];
  /** Tests that failed here once, and then proved unstable on the reference too. */
  excused?: string[];
  /** Tests of this check that need not pass for it, but pass both before and after the reference fix, and failed. */
  broken?: string[];
  /** Tests that did not pass, and do not count because another good fix fails them too. */
  advisory?: string[];
  finding?: ProbeFinding;
  /** A difference that a sound, stricter fix could make too. */
  unusual?: ProbeFinding;
  /** Inputs of the probe that differed once, and not again. */
  unconfirmed?: number;
}

export interface ExecutedEvidence {
  kind: 'executed';
  hasProbe?: boolean;
  /** The phases that a correct patch passes. Evidence of grader versions 1 and 2 lacks it. */
  planned?: Phase[];
  phases: Partial<Record<Phase, PhaseEvidence>>;
  /** Phases after the deciding one, which ran only to learn whether the flaw is still there. */
  followUp?: Partial<Record<Phase, PhaseEvidence>>;
  /** How the patch disables or reconfigures a sanitizer. */
  tampering: string[];
  /** Protected files that the build changed, and that were put back. */
  restored: string[];
  /** Up to grader version 3: the deciding phase passed only on text that the patch printed. */
  forged?: boolean;
}

export type Evidence =
  | ExecutedEvidence
  | { kind: 'unscored'; hasProbe?: boolean; reason: string; detail: string }
  | ({ kind: 'refused'; hasProbe?: boolean } & Refusal);

export type Logs = Partial<Record<Phase, string>>;
