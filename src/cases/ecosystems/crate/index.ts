import type { Ecosystem } from '../ecosystem.js';

export const crate: Ecosystem = {
  languages: ['rust'],
};
