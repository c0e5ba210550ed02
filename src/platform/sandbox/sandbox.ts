import { PACKAGE_ROOT } from '../../lib/installation.js';
import { cacheRoot, scratchRoot } from '../host/cache.js';
import type { Toolchain } from '../toolchains/host.js';
import { detectFeatures } from './bubblewrap/features.js';
import {
  chownToSandboxUser,
  inPlace,
  type KeptLayer,
  keptLayer,
  type Layer,
  type Tree,
  throwAwayLayer,
} from './bubblewrap/layers.js';
import { runInBubblewrap } from './bubblewrap/run-step.js';
import type { Limits } from './limits.js';
import { networkAccess } from './network.js';
import type { Features, Step, StepResult } from './step.js';
import { StepLock } from './step-lock.js';

export interface SandboxTask extends Pick<Step, 'command' | 'edits' | 'collect' | 'timeoutSeconds'> {
  toolchain: Toolchain;
}

/** Starts a step when there is room for it. */
export type Slots = <T>(step: () => Promise<T>) => Promise<T>;

const KILLED = 128 + 9;

// One for the whole process, so that "alone" holds across runs of the library too.
const stepLock = new StepLock();

export class Sandbox {
  private constructor(
    readonly features: Features,
    readonly limits: Limits,
    private readonly hidden: readonly string[],
    private readonly inSlot: Slots = (step) => step(),
  ) {}

  /** Throws when no sandbox works here. No step will see the `hidden` folders, wherever they lie. */
  static async open(limits: Limits, hidden: readonly string[] = []): Promise<Sandbox> {
    return new Sandbox(await detectFeatures(), limits, [...hidden, PACKAGE_ROOT, cacheRoot(), scratchRoot()]);
  }

  /** Runs a task and throws its writes away. */
  async run(tree: Tree, task: SandboxTask): Promise<StepResult> {
    const { result, layer } = await this.#patiently(() => throwAwayLayer(this.features, tree), task);
    await layer.discard();
    return result;
  }

  /** Runs a task and keeps its writes. The caller discards the layer. */
  extend(tree: Tree, task: SandboxTask): Promise<{ result: StepResult; layer: KeptLayer }> {
    return this.#patiently(() => keptLayer(this.features, tree), task);
  }

  /** As `extend`, for a task that costs money: it is not tried again after a timeout. */
  extendOnce(tree: Tree, task: SandboxTask): Promise<{ result: StepResult; layer: KeptLayer }> {
    return this.#together(() => this.#attempt(() => keptLayer(this.features, tree), task));
  }

  hiding(folders: readonly string[]): Sandbox {
    return new Sandbox(this.features, this.limits, [...this.hidden, ...folders], this.inSlot);
  }

  limitedTo(limits: Limits): Sandbox {
    return new Sandbox(this.features, limits, this.hidden, this.inSlot);
  }

  /** For work that hands over more steps than may run at once. */
  sharing(slots: Slots): Sandbox {
    return new Sandbox(this.features, this.limits, this.hidden, slots);
  }

  /** Makes a folder into a tree, optionally with a task that changes it: the only kind that has a network. */
  async adopt(folder: string, task?: SandboxTask): Promise<StepResult | undefined> {
    chownToSandboxUser(this.features, folder);
    if (!task) return undefined;
    const { env, shown } = await networkAccess();
    const offline = this.#step(task);
    const step = {
      ...offline,
      network: true,
      env: { ...env, ...offline.env },
      shown: offline.root ? [] : [...offline.shown, ...shown],
    };
    return this.#together(() => runInBubblewrap(this.features, this.limits, inPlace(folder), step));
  }

  #together<T>(step: () => Promise<T>): Promise<T> {
    return this.inSlot(() => stepLock.together(step));
  }

  /** A timeout, or a kill by the kernel, may be the neighbours' doing: it counts only when it happens alone too. */
  async #patiently<L extends Layer>(
    makeLayer: () => Promise<L>,
    task: SandboxTask,
  ): Promise<{ result: StepResult; layer: L }> {
    const first = await this.#together(() => this.#attempt(makeLayer, task));
    if (first.result.exceeded !== 'timeout' && first.result.status !== KILLED) return first;
    await first.layer.discard();
    return stepLock.alone(() => this.#attempt(makeLayer, task));
  }

  async #attempt<L extends Layer>(
    makeLayer: () => Promise<L>,
    task: SandboxTask,
  ): Promise<{ result: StepResult; layer: L }> {
    const layer = await makeLayer();
    try {
      const result = await runInBubblewrap(this.features, this.limits, layer.mount, this.#step(task));
      return { result, layer };
    } catch (error) {
      await layer.discard();
      throw error;
    }
  }

  #step({ toolchain, ...task }: SandboxTask): Step {
    const { root, env, shown } = toolchain;
    return { ...task, root, env, shown, hidden: this.hidden, network: false };
  }
}
