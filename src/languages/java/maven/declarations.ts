import { posix } from 'node:path';
import type { FileChange, FileTree } from '../../../lib/diff/changes.js';
import { changedTree } from '../../../lib/diff/folder-tree.js';
import { distinct } from '../../../lib/groups.js';
import { isNewBelowRoot, isSideProject, newAmong } from '../../additions.js';
import { type Artifact, findModules, type Model, nameOf, POM, type ReleasedPoms, readModel } from './pom.js';

/** A module whose needs a patch changes, in its own pom or in one that it inherits from. */
export interface EditedModule {
  before: Model;
  after: Model;
  added: Pick<Model, 'dependencies' | 'managed' | 'tools'>;
}

export function readEditedModules(
  changes: readonly FileChange[],
  base: FileTree,
  released: ReleasedPoms,
  profiles: boolean,
): EditedModule[] {
  const edited = changes.map(({ path }) => path).filter((path) => posix.basename(path) === POM);
  if (edited.length === 0) return [];
  const patched = changedTree(base, changes);
  const ofProject = edited.filter((path) => !isSideProject(path) && !isNewBelowRoot(path, base));
  const roots = ['.', ...ofProject.map((path) => posix.dirname(path))];
  const poms = distinct(roots.flatMap((dir) => findModules(patched, dir))).map((dir) => posix.join(dir, POM));
  const pairs = poms.map((path) => [base, patched].map((tree) => readModel(tree, path, released, profiles)));
  // The build makes the project's own modules, and a release of one would hold the fix.
  const own = new Set(pairs.flat().map(({ self }) => nameOf(self)));
  return pairs.map((pair) => {
    const [before, after] = pair.map((model) => fromOutside(model, own)) as [Model, Model];
    const added = {
      dependencies: newAmong(after.dependencies, before.dependencies),
      managed: newAmong(after.managed, before.managed),
      tools: newAmong(after.tools, before.tools),
    };
    return { before, after, added };
  });
}

export function newParentOf({ before, after }: EditedModule): Artifact[] {
  return after.parent ? newAmong([after.parent], before.parent ? [before.parent] : []) : [];
}

export function listAdded(module: EditedModule): Artifact[] {
  return [...newParentOf(module), ...Object.values(module.added).flat()];
}

export function coordinatesOf(artifact: Artifact): string {
  return [nameOf(artifact), artifact.version, artifact.classifier].filter(Boolean).join(':');
}

function fromOutside(model: Model, own: ReadonlySet<string>): Model {
  const isReleased = (artifact: Artifact): boolean => !own.has(nameOf(artifact)) && artifact.scope !== 'system';
  return {
    ...model,
    parent: model.parent && isReleased(model.parent) ? model.parent : undefined,
    dependencies: model.dependencies.filter(isReleased),
    managed: model.managed.filter(isReleased),
    tools: model.tools.filter(isReleased),
  };
}
