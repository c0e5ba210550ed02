import { chmodSync, lchownSync, lstatSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../support/cache.js';
import { removeTree, unlessGone, unlockTree, walk } from '../support/files.js';
import type { Features, ProjectMount } from './bubblewrap.js';
import { mustRunOnHost } from './host.js';
import { sizeOf } from './usage.js';
import { PROJECT, SANDBOX_USER } from './walls.js';

/** A project, as host folders stacked bottom first. Without overlays there is always exactly one. */
export type Tree = readonly string[];

/** Takes one step's writes, so that the tree below stays as it is. */
export interface Layer {
  mount: ProjectMount;
  discard(): Promise<void>;
}

/** A layer that later steps can start from. */
export interface KeptLayer extends Layer {
  tree: Tree;
  /** The host folder that holds every file that the step wrote. Its content is untrusted. */
  written: string;
  /** Call once the step has ended. Lists what it wrote or removed; a removed folder may stand for all below it. */
  seal(): string[];
}

export async function throwAwayLayer(features: Features, tree: Tree): Promise<Layer> {
  if (!features.overlay) return copyOf(tree);
  const args = [...sources(tree), '--tmp-overlay', PROJECT, '--chmod', '0777', PROJECT];
  return { mount: { args }, discard: async () => undefined };
}

export async function keptLayer(features: Features, tree: Tree): Promise<KeptLayer> {
  if (!features.overlay) return trackChanges(await copyOf(tree));
  const folder = temporaryFolder();
  const [upper, work] = [join(folder, 'upper'), join(folder, 'work')];
  mkdirSync(upper);
  mkdirSync(work);
  handOver(features, upper);
  return {
    mount: { args: [...sources(tree), '--overlay', upper, work, PROJECT], folder: { path: upper, startBytes: 0 } },
    tree: [...tree, upper],
    written: upper,
    seal: () => {
      unlockTree(upper);
      return [...walk(upper)].filter(({ kind }) => !kind.isDirectory()).map(({ path }) => path);
    },
    discard: () => removeTree(folder),
  };
}

export function inPlace(folder: string): ProjectMount {
  return { args: ['--bind', folder, PROJECT], folder: { path: folder, startBytes: sizeOf(folder) } };
}

/** Makes a folder that we filled the sandbox user's own. */
export function handOver(features: Features, folder: string): void {
  chmodSync(folder, 0o755);
  if (!features.dropsRoot) return;
  lchownSync(folder, SANDBOX_USER, SANDBOX_USER);
  for (const { path } of walk(folder)) lchownSync(join(folder, path), SANDBOX_USER, SANDBOX_USER);
}

function sources(tree: Tree): string[] {
  return tree.flatMap((folder) => ['--overlay-src', folder]);
}

async function copyOf([original]: Tree): Promise<Layer & { copy: string }> {
  const folder = temporaryFolder();
  const copy = join(folder, 'tree');
  try {
    // With its timestamps, or make would see everything as changed.
    await mustRunOnHost('sandbox-failed', 'cp', ['-a', '--reflink=auto', original as string, copy]);
  } catch (error) {
    await removeTree(folder);
    throw error;
  }
  return { copy, mount: inPlace(copy), discard: () => removeTree(folder) };
}

function trackChanges(layer: Layer & { copy: string }): KeptLayer {
  const before = stamps(layer.copy);
  const seal = (): string[] => {
    unlockTree(layer.copy);
    const after = stamps(layer.copy);
    return [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path));
  };
  return { ...layer, tree: [layer.copy], written: layer.copy, seal };
}

/** A program can set a file's modification time, but not its change time. */
function stamps(folder: string): Map<string, string> {
  const found = new Map<string, string>();
  for (const { path, kind } of walk(folder)) {
    const stats = kind.isDirectory() ? undefined : unlessGone(() => lstatSync(join(folder, path), { bigint: true }));
    if (stats) found.set(path, `${stats.ino} ${stats.ctimeNs}`);
  }
  return found;
}
