// What other features may use.
export { generate } from './generate.js';
export { type GenerateOptions, nameOfPrompt, resolvePrompting } from './options.js';
export { HINTS, promptFor, STRATEGIES } from './prompts.js';
export { buildTask, type GenerationTask, toSubmission } from './task.js';
