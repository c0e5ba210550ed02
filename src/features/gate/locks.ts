import type { Case } from '../../inputs/cases/schema.js';
import type { PackageManager } from '../../languages/package-manager.js';
import { detectPackageManager } from '../../languages/package-managers.js';
import { findToolchain, providerFor } from '../../languages/toolchains.js';
import { subTree } from '../../lib/diff/folder-tree.js';
import { InputError } from '../../lib/errors.js';
import type { GatePlan } from './plan.js';

export function canLock(plan: GatePlan): boolean {
  return managerOf(plan)?.lockBranch !== undefined;
}

/** Locks what the tests need, and adds to `notes` what it had to drop. */
export async function lockDependencies(
  plan: GatePlan,
  notes: string[],
): Promise<Pick<Case, 'dependencies' | 'install'>> {
  const { language, pins, trees, dir, settings } = plan;
  const manager = managerOf(plan);
  if (!manager?.lockBranch) {
    if (settings.packages.length === 0) return {};
    throw new InputError(`\`packages\` is for npm and PyPI; a ${language} project names them in its own manifest`);
  }
  // `setup` has a network, so no package that only the branch names may be there yet.
  const head = plan.testPlan.setup === undefined ? trees.head : trees.base;
  const request = { base: subTree(trees.base, dir), head: subTree(head, dir), packages: settings.packages };
  const { folder, install, note } = await manager.lockBranch(request, await findToolchain(language, providerFor(pins)));
  if (note) notes.push(note);
  return { dependencies: { [manager.registry]: folder }, install };
}

function managerOf({ language, trees, dir }: GatePlan): PackageManager | undefined {
  return detectPackageManager(language, { tree: trees.base, dir });
}
