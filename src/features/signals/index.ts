// What other features may use.

export { compile } from './compile.js';
export { HARNESSES, sandboxedCompiler } from './compiler/harness.js';
export { compileInferred } from './compiler/inferred/index.js';
export { compileAsPaper } from './compiler/paper.js';
export { type Batch, type FunctionOptions, openFunctionSuite, withBatches } from './function-batches.js';
export { type FunctionCase, functionCaseOfProject, functionInReply, resolveCandidateText } from './function-case.js';
export { BASELINES } from './metrics/baselines.js';
export { codebleuOf } from './metrics/codebleu/score.js';
export { bleuOf } from './metrics/ngrams.js';
export { NEEDS_SEMGREP } from './metrics/semgrep.js';
export { score } from './score.js';
