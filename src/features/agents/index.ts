// What other features may use.
export { agent, checkAgent } from './agent.js';
export { KNOBS, POC_FORMS } from './brief.js';
export type { AgentOptions } from './options.js';
