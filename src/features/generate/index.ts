// What other features may use.
export { generate } from './generate.js';
export { type GenerateOptions, nameOfPrompt, resolvePrompting } from './options.js';
export { HINTS, STRATEGIES } from './prompts.js';
