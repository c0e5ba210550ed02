// What other features may use.

export { exactly } from './flipped.js';
export { authorCase, type NewCase } from './new-case.js';
export { pinnedSources } from './origins.js';
export { splitChanges } from './split.js';
export type { DraftTrial } from './write-draft.js';
