// What other features may use.
export { judge } from './judge.js';
export { JUDGE_PROMPTS } from './prompts.js';
