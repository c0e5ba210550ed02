import type { Case } from '../../inputs/cases/schema.js';
import { detectPackageManager } from '../../languages/package-managers.js';
import { findToolchain, type Pins, providerFor } from '../../languages/toolchains.js';
import type { FileTree } from '../../lib/diff/changes.js';
import { InputError } from '../../lib/errors.js';
import type { ProjectKind } from './project-kind.js';
import { SETTINGS_FILE } from './settings.js';

export interface Trees {
  base: FileTree;
  head: FileTree;
}

/** Locks what the tests need, and adds to `notes` what it had to drop. */
export async function lockDependencies(
  { language, testPlan, pins }: ProjectKind & { pins: Pins },
  { base, head }: Trees,
  packages: readonly string[],
  notes: string[],
): Promise<Case['dependencies']> {
  const manager = detectPackageManager(language, { tree: base, dir: '.' });
  if (!manager?.lockBranch) {
    if (packages.length === 0) return undefined;
    throw new InputError(`\`packages\` is for npm and PyPI; a ${language} project names them in its own manifest`);
  }
  // The user's own command may need any of the project's tools.
  const testTools = testPlan.name === SETTINGS_FILE ? undefined : testPlan.packages;
  const request = { base, head, testTools, build: testPlan.build, packages };
  const { folder, note } = await manager.lockBranch(request, await findToolchain(language, providerFor(pins)));
  if (note) notes.push(note);
  return { [manager.registry]: folder };
}
