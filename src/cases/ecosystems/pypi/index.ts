import type { Ecosystem } from '../ecosystem.js';

export const pypi: Ecosystem = {
  languages: ['python'],
};
