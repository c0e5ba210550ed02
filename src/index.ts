export { listCases } from './assay/cases.js';
export { type CaseCheck, type CheckOptions, check } from './assay/check.js';
export { type Diagnosis, doctor } from './assay/doctor.js';
export type { Result } from './assay/result.js';
export { type RunOptions, type RunResult, type RunTotals, run } from './assay/run.js';
export { type Shown, type ShowOptions, show } from './assay/show.js';
export type { Outcome } from './execution/verdict.js';
export { InputError, MachineError } from './support/errors.js';
