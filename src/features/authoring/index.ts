// What other features may use.
export { authorCase, type NewCase } from './new-case.js';
