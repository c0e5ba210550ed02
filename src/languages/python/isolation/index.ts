import { once } from '../../../lib/memo.js';
import type { Isolation, TestedProject } from '../../isolation.js';
import { hideCopies } from './copies.js';
import { findOwnModules } from './modules.js';
import { findStandIns } from './stand-ins.js';

export function isolatePython(project: TestedProject): Isolation {
  const own = once(() => findOwnModules(project));
  return {
    hideCopies: (changes) => hideCopies(project, own(), changes),
    findStandIns: (changes) => findStandIns(project, own(), changes),
  };
}
