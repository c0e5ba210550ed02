import type { Ecosystem } from '../ecosystem.js';

export const maven: Ecosystem = {
  languages: ['java'],
};
