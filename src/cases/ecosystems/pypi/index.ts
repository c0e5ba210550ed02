import type { Ecosystem } from '../ecosystem.js';
import { releases } from './releases.js';

export const pypi: Ecosystem = {
  languages: ['python'],
  releases,
};
