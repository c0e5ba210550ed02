import { statfsSync } from 'node:fs';
import { cacheRoot, scratchRoot } from '../support/cache.js';
import { MachineError } from '../support/errors.js';
import { PACKAGE_ROOT } from '../support/installation.js';
import { type Features, runInBubblewrap, type Step, type StepResult } from './bubblewrap.js';
import { detectFeatures } from './features.js';
import { handOver, inPlace, type KeptLayer, keptLayer, type Layer, type Tree, throwAwayLayer } from './layers.js';
import type { Limits } from './limits.js';
import { networkAccess } from './network.js';
import type { Toolchain } from './toolchain.js';
import { Turns } from './turns.js';

export interface Task extends Pick<Step, 'command' | 'edits' | 'collect' | 'timeoutSeconds'> {
  toolchain: Toolchain;
}

const KILLED = 128 + 9;
const NEARLY_FULL_BYTES = 4 * 1024 * 1024;

// One for the whole process, so that "alone" holds across runs of the library too.
const turns = new Turns();

export class Sandbox {
  private constructor(
    readonly features: Features,
    readonly limits: Limits,
    private readonly hidden: readonly string[],
  ) {}

  /** Throws when no sandbox works here. No step will see the `hidden` folders, wherever they lie. */
  static async open(limits: Limits, hidden: readonly string[] = []): Promise<Sandbox> {
    return new Sandbox(await detectFeatures(), limits, [...hidden, PACKAGE_ROOT, cacheRoot(), scratchRoot()]);
  }

  /** Runs a task and throws its writes away. */
  async run(tree: Tree, task: Task): Promise<StepResult> {
    const { result, layer } = await this.#patiently(() => throwAwayLayer(this.features, tree), task);
    await layer.discard();
    return result;
  }

  /** Runs a task and keeps its writes. The caller discards the layer. */
  extend(tree: Tree, task: Task): Promise<{ result: StepResult; layer: KeptLayer }> {
    return this.#patiently(() => keptLayer(this.features, tree), task);
  }

  /** Makes a folder into a tree, optionally with a task that changes it: the only kind that has a network. */
  async adopt(folder: string, task?: Task): Promise<StepResult | undefined> {
    handOver(this.features, folder);
    if (!task) return undefined;
    const { env, shown } = await networkAccess();
    const offline = this.#step(task);
    const step = { ...offline, network: true, env: { ...env, ...offline.env }, shown: [...offline.shown, ...shown] };
    return turns.together(() => runInBubblewrap(this.features, this.limits, inPlace(folder), step));
  }

  /** A timeout, or a kill by the kernel, may be the neighbours' doing: it counts only when it happens alone too. */
  async #patiently<L extends Layer>(
    makeLayer: () => Promise<L>,
    task: Task,
  ): Promise<{ result: StepResult; layer: L }> {
    const first = await turns.together(() => this.#attempt(makeLayer, task));
    if (first.result.exceeded !== 'timeout' && first.result.status !== KILLED) return first;
    await first.layer.discard();
    return turns.alone(() => this.#attempt(makeLayer, task));
  }

  async #attempt<L extends Layer>(makeLayer: () => Promise<L>, task: Task): Promise<{ result: StepResult; layer: L }> {
    const layer = await makeLayer();
    try {
      const result = await runInBubblewrap(this.features, this.limits, layer.mount, this.#step(task));
      if (result.status !== 0 && layer.mount.folder) failIfDiskIsFull(result, this.limits);
      return { result, layer };
    } catch (error) {
      await layer.discard();
      throw error;
    }
  }

  #step({ toolchain, ...task }: Task): Step {
    return { ...task, env: toolchain.env, shown: toolchain.shown, hidden: this.hidden, network: false };
  }
}

/** A neighbour may have freed its space by now, so on a tight disk the step's own complaint counts too. */
function failIfDiskIsFull({ stderr, stdout, exceeded }: StepResult, limits: Limits): void {
  const { bavail, bsize } = statfsSync(scratchRoot());
  const complains = !exceeded && /ENOSPC|No space left on device|Disk quota exceeded/.test(stderr + stdout);
  if (bavail * bsize < (complains ? limits.diskBytes : NEARLY_FULL_BYTES)) {
    throw new MachineError('disk-full', `the disk under ${scratchRoot()} is full; free some space and run again`);
  }
}
