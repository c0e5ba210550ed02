import type { FileChange } from '../../../lib/diff/changes.js';
import { bytesAsText } from '../../../lib/diff/folder-tree.js';
import { once } from '../../../lib/memo.js';
import type { Isolation, TestedProject } from '../../isolation.js';
import { hideCopies } from './copies.js';
import { findOwnModules } from './modules.js';
import { findStandIns } from './stand-ins.js';

export function isolatePython(project: TestedProject): Isolation {
  const own = once(() => findOwnModules(project));
  return {
    hideCopies: (changes) => hideCopies(project, own(), changes),
    findStandIns: async (changes) => [
      ...(await findStandIns(project, own(), changes)),
      ...findDoctestFiles(project, changes),
    ],
  };
}

/** Text files, such as a README, in a project whose checks may run the examples in them. */
function findDoctestFiles(project: TestedProject, changes: readonly FileChange[]): string[] {
  const texts = changes.filter(({ path }) => /\.(txt|rst|md|doctest)$/.test(path));
  const withExamples = texts.filter(({ before, after }) =>
    /^\s*>>> /m.test(`${bytesAsText(before)}\n${bytesAsText(after)}`),
  );
  if (withExamples.length === 0) return [];
  const runsThem = [...project.commands, ...project.tests().values()].some((text) => text.includes('doctest'));
  return runsThem ? withExamples.map(({ path }) => path) : [];
}
