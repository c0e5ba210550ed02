import { join, posix } from 'node:path';
import { findSupportedPin, readVersionFiles } from '../../languages/choose-pins.js';
import { findToolchain, type Pins, providerFor } from '../../languages/toolchains.js';
import type { FileTree } from '../../lib/diff/changes.js';
import { changedTree, folderTree, subTree } from '../../lib/diff/folder-tree.js';
import { MachineError } from '../../lib/errors.js';
import { foldersUpFrom } from '../../lib/files.js';
import { requireTimeLeft } from '../../platform/host/deadline.js';
import { type Branch, changesUnder } from './branch.js';
import { detectProjectKind, type ProjectKind } from './project-kind.js';
import { readSettings, type Settings } from './settings.js';

export interface Trees {
  base: FileTree;
  head: FileTree;
}

/** How a branch is tested. The sandbox has the whole repository, so all paths start at its root. */
export interface GatePlan extends ProjectKind {
  /** Holds the repository as the base has it. */
  folder: string;
  /** The project's folder in it. */
  dir: string;
  settings: Settings;
  trees: Trees;
  pins: Pins;
}

/** Undefined when nothing says how to test the project. `settingsName` names its settings file in errors. */
export async function planGate(branch: Branch, dir: string, settingsName: string): Promise<GatePlan | undefined> {
  const { folder, changes } = branch;
  const settings = await readSettings(join(folder, dir), settingsName);
  const base = folderTree(folder);
  const changed = changesUnder(changes, dir).map(({ path }) => path);
  const kind = detectProjectKind({ tree: base, dir }, changed, settings);
  if (!kind) return undefined;
  const nearestFirst = foldersUpFrom(dir).map((path) => subTree(base, path));
  const pins = { ...kind.testPlan.pins, ...readVersionFiles(kind.language, nearestFirst), ...settings.toolchain };
  return { ...kind, folder, dir, settings, pins, trees: { base, head: changedTree(base, changes) } };
}

/** Where the project names no version, and says that it does not support the host's, the likeliest one that it does. */
export async function withSupportedVersion(plan: GatePlan, notes: string[]): Promise<GatePlan> {
  const { language, trees, dir } = plan;
  const likeliest = await findSupportedPin(language, subTree(trees.base, dir));
  const pins = { ...likeliest, ...plan.pins };
  if (Object.keys(pins).length === Object.keys(plan.pins).length) return plan;
  try {
    await findToolchain(language, providerFor(pins));
    return { ...plan, pins };
  } catch (error) {
    requireTimeLeft();
    if (!(error instanceof MachineError)) throw error;
    notes.push(`The project asks for ${Object.entries(likeliest).flat().join(' ')}, which could not be installed.`);
    return plan;
  }
}

/** The settings' patterns, from the repository's root. */
export function listProtected({ settings, dir }: GatePlan): string[] {
  if (dir === '.') return settings.protect;
  return settings.protect.map((pattern) =>
    pattern.replace(/^(!?)(.*)$/s, (_all, mark, path) => mark + posix.join(dir, path)),
  );
}
