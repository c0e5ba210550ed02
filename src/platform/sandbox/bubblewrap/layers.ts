import { chmodSync, lchownSync, lstatSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { lstatIfThere, removeTree, unlessGone, unlockTree, walk } from '../../../lib/files.js';
import { temporaryFolder } from '../../host/cache.js';
import { mustRunOnHost } from '../../host/programs.js';
import { PROJECT } from '../environment.js';
import type { Features } from './features.js';
import { SANDBOX_USER } from './mounts.js';

/** A project, as host folders stacked bottom first. Without overlays there is always exactly one. */
export type LayerStack = readonly string[];

/** How the project is mounted, and where its writes go. */
export interface ProjectMount {
  args: string[];
  /** The host folder that receives the writes. Without one, they stay in memory. */
  folder?: string;
  /** Called when the step has ended, with a host path to the project as the step saw it last. */
  inspect?(project: string): void;
}

/** Takes one step's writes, so that the stack below stays as it is. */
export interface Layer {
  mount: ProjectMount;
  discard(): Promise<void>;
}

/** A layer that later steps can start from. */
export interface KeptLayer extends Layer {
  stack: LayerStack;
  /** The host folder that holds every file that the step wrote. Its content is untrusted. */
  written: string;
  /** Call once the step has ended. Lists what it wrote or removed; a removed folder may stand for all below it. */
  seal(): string[];
}

export async function throwAwayLayer(features: Features, stack: LayerStack): Promise<Layer> {
  if (!features.overlay) return copyTree(stack);
  const args = [...overlaySources(stack), '--tmp-overlay', PROJECT, '--chmod', '0777', PROJECT];
  return { mount: { args }, discard: async () => undefined };
}

export async function keptLayer(features: Features, stack: LayerStack): Promise<KeptLayer> {
  if (!features.overlay) return trackChanges(await copyTree(stack));
  const folder = temporaryFolder();
  const upper = join(folder, 'upper');
  const work = join(folder, 'work');
  mkdirSync(upper);
  mkdirSync(work);
  chownToSandboxUser(features, upper);
  let removed: string[] = [];
  const inspect = (project: string): void => {
    removed = removedWithTheirFolder(stack, upper, project);
  };
  return {
    mount: { args: [...overlaySources(stack), '--overlay', upper, work, PROJECT], folder: upper, inspect },
    stack: [...stack, upper],
    written: upper,
    seal: () => {
      unlockTree(upper);
      const written = [...walk(upper)].filter(({ kind }) => !kind.isDirectory()).map(({ path }) => path);
      return [...new Set([...written, ...removed])];
    },
    discard: () => removeTree(folder),
  };
}

export function inPlace(folder: string): ProjectMount {
  return { args: ['--bind', folder, PROJECT], folder };
}

/** Makes a folder that we filled the sandbox user's own. */
export function chownToSandboxUser(features: Features, folder: string): void {
  chmodSync(folder, 0o755);
  if (!features.dropsRoot) return;
  lchownSync(folder, SANDBOX_USER, SANDBOX_USER);
  for (const { path } of walk(folder)) lchownSync(join(folder, path), SANDBOX_USER, SANDBOX_USER);
}

/** A folder that was removed and made again hides its old entries, and leaves no mark for them in the upper layer. */
function removedWithTheirFolder(stack: LayerStack, upper: string, project: string): string[] {
  const wasFolder = (path: string): boolean => stack.some((lower) => lstatIfThere(join(lower, path))?.isDirectory());
  const namesIn = (root: string, path: string): string[] => unlessGone(() => readdirSync(`${root}/${path}`)) ?? [];
  return [...walk(upper, wasFolder)]
    .filter(({ kind }) => kind.isDirectory())
    .flatMap(({ path }) => {
      const left = new Set(namesIn(project, path));
      return stack
        .flatMap((lower) => namesIn(lower, path))
        .flatMap((name) => (left.has(name) ? [] : `${path}/${name}`));
    });
}

function overlaySources(stack: LayerStack): string[] {
  return stack.flatMap((folder) => ['--overlay-src', folder]);
}

async function copyTree([original]: LayerStack): Promise<Layer & { copy: string }> {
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
  const before = readChangeStamps(layer.copy);
  const seal = (): string[] => {
    unlockTree(layer.copy);
    const after = readChangeStamps(layer.copy);
    return [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path));
  };
  return { ...layer, stack: [layer.copy], written: layer.copy, seal };
}

/** A program can set a file's modification time, but not its change time. */
function readChangeStamps(folder: string): Map<string, string> {
  const found = new Map<string, string>();
  for (const { path, kind } of walk(folder)) {
    const stats = kind.isDirectory() ? undefined : unlessGone(() => lstatSync(join(folder, path), { bigint: true }));
    if (stats) found.set(path, `${stats.ino} ${stats.ctimeNs}`);
  }
  return found;
}
