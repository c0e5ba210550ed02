// What other features may use.
export { type CaseCheck, check } from './check.js';
export { run } from './run.js';
export {
  describeCandidate,
  describeVerdict,
  probeLines,
  readSubmission,
  type Shown,
  type ShowOptions,
} from './show.js';
