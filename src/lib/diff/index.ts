export { applyFiles } from './apply-files.js';
export { applyPatch } from './apply-patch.js';
export { namedPaths } from './named-paths.js';
export { changedLines, renderDiff } from './render.js';
export type { ApplyOptions, ApplyResult, RefusalReason } from './result.js';
