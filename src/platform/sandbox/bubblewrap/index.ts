import { resolve } from 'node:path';
import { folderTree } from '../../../lib/diff/folder-tree.js';
import type { KeptStep, SandboxBackend, Snapshot } from '../backend.js';
import type { Step, StepResult } from '../step.js';
import { detectFeatures, type Features, listWarnings } from './features.js';
import { chownToSandboxUser, inPlace, keptLayer, type LayerStack, throwAwayLayer } from './layers.js';
import { runInBubblewrap } from './run-step.js';

/** The host folders behind each snapshot that this back end has made. */
const stacks = new WeakMap<Snapshot, LayerStack>();

/** Throws when bubblewrap does not work here. */
export async function openBubblewrap(): Promise<SandboxBackend> {
  const features = await detectFeatures();
  const { version, overlay, dropsRoot } = features;
  return {
    info: { name: 'bubblewrap', version, overlay, dropsRoot, warnings: listWarnings(features) },
    setUp: (folder, step) => setUp(features, folder, step),
    open,
    run: (from, step) => run(features, from, step),
    runAndKeep: (from, step) => runAndKeep(features, from, step),
  };
}

async function setUp(features: Features, folder: string, step?: Step): Promise<StepResult | undefined> {
  chownToSandboxUser(features, folder);
  if (!step) return undefined;
  return runInBubblewrap(features, inPlace(resolve(folder)), { ...step, network: true });
}

function open(folder: string): Snapshot {
  const snapshot = { files: folderTree(folder), changedPaths: () => [], discard: async () => undefined };
  stacks.set(snapshot, [resolve(folder)]);
  return snapshot;
}

async function run(features: Features, from: Snapshot, step: Step): Promise<StepResult> {
  const layer = await throwAwayLayer(features, stackBehind(from));
  try {
    return await runInBubblewrap(features, layer.mount, { ...step, network: false });
  } finally {
    await layer.discard();
  }
}

async function runAndKeep(features: Features, from: Snapshot, step: Step): Promise<KeptStep> {
  const layer = await keptLayer(features, stackBehind(from));
  try {
    const result = await runInBubblewrap(features, layer.mount, { ...step, network: false });
    const changed = layer.seal();
    const snapshot = { files: folderTree(layer.written), changedPaths: () => changed, discard: layer.discard };
    stacks.set(snapshot, layer.stack);
    return { result, snapshot };
  } catch (error) {
    await layer.discard();
    throw error;
  }
}

function stackBehind(snapshot: Snapshot): LayerStack {
  const stack = stacks.get(snapshot);
  if (!stack) throw new Error('the snapshot was not made by bubblewrap');
  return stack;
}
