// What other features may use.
export { audit } from './audit.js';
export { rewriteFix } from './findings/rewrite.js';
