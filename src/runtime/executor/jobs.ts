import type { Fault } from '../../engine/verdict/faults.js';
import type { Case } from '../../inputs/cases/schema.js';
import type { Limits } from '../../platform/sandbox/limits.js';
import type { GradedCandidate } from '../../store/candidate-records.js';
import type { ControlsResult, ExecutorUse, GradeRequest, GradingRules } from './executor.js';

/** What a submitter asks of a worker: a candidate, or without one the case's controls. */
export interface WorkerJob {
  rules: GradingRules;
  limits: Limits;
  entry?: GradeRequest;
  use?: ExecutorUse;
}

/** Here `logs` holds the texts themselves. */
export type WorkerAnswer =
  { controls: ControlsResult } | { assayed: GradedCandidate & { cached: boolean } } | { fault: Fault };

/** An image brings its own toolchain, and needs the tools that unpack it. */
export const IMAGE_QUEUE = 'image';

export function chooseQueue({ source, language }: Case): string {
  return source.image === undefined ? language : IMAGE_QUEUE;
}

export function isFault(answer: WorkerAnswer): boolean {
  if ('assayed' in answer) return answer.assayed.evidence.kind === 'unscored';
  return 'fault' in answer || answer.controls.fault !== undefined;
}
