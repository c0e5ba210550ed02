import pLimit from 'p-limit';
import { throwIfCancelled } from '../../lib/cancellation.js';
import { PACKAGE_ROOT } from '../../lib/installation.js';
import { cacheRoot, scratchRoot } from '../host/cache.js';
import { requireTimeLeft } from '../host/deadline.js';
import { requirePinnedPrograms, type Toolchain } from '../toolchains/toolchain.js';
import type { BackendInfo, KeptStep, SandboxBackend, Snapshot } from './backend.js';
import { chooseBackend } from './choose-backend.js';
import { type Limits, SANDBOXES_AHEAD } from './limits.js';
import { networkAccess } from './network.js';
import type { Slots, Step, StepResult } from './step.js';
import { StepLock } from './step-lock.js';

export interface SandboxTask
  extends Pick<Step, 'command' | 'edits' | 'attached' | 'collect' | 'timeoutSeconds' | 'signal'> {
  toolchain: Toolchain;
}

/** How many sandboxes may exist at once, and how many of them may run their commands. */
interface Room {
  sandboxes: Slots;
  commands?: Slots;
}

interface Attempt {
  result: StepResult;
  snapshot?: Snapshot;
}

const KILLED = 128 + 9;
const REPEATS_AFTER_A_PAUSE = 3;

// One for the whole process, so that "alone" holds across runs of the library too.
const stepLock = new StepLock();

/** Gives a back end's steps their limits and hidden folders, and decides when each runs and whether it runs again. */
export class Sandbox {
  private constructor(
    private readonly backend: SandboxBackend,
    readonly limits: Limits,
    private readonly hidden: readonly string[],
    private readonly room: Room = { sandboxes: (step) => step() },
  ) {}

  /** Throws when no sandbox works here. No step will see the `hidden` folders, wherever they lie. */
  static async open(limits: Limits, hidden: readonly string[] = []): Promise<Sandbox> {
    return new Sandbox(await chooseBackend(), limits, [...hidden, PACKAGE_ROOT, cacheRoot(), scratchRoot()]);
  }

  get info(): BackendInfo {
    return this.backend.info;
  }

  hiding(folders: readonly string[]): Sandbox {
    return new Sandbox(this.backend, this.limits, [...this.hidden, ...folders], this.room);
  }

  limitedTo(limits: Limits): Sandbox {
    return new Sandbox(this.backend, limits, this.hidden, this.room);
  }

  /** For work that hands over more steps than may run at once. The next sandboxes are built while `jobs` commands run. */
  sharing(jobs: number): Sandbox {
    const room = { sandboxes: pLimit(jobs + SANDBOXES_AHEAD), commands: pLimit(jobs) };
    return new Sandbox(this.backend, this.limits, this.hidden, room);
  }

  /** Readies a folder for `openFolder`, optionally with a task that changes it: the only kind that has a network. */
  async setUp(folder: string, task?: SandboxTask): Promise<StepResult | undefined> {
    if (!task) return this.backend.setUp(folder);
    const access = await networkAccess();
    const step = this.#toStep(task);
    const env = { ...access.env, ...step.env };
    const shown = step.root ? [] : [...step.shown, ...access.shown];
    return this.#runBesideOthers(() => this.backend.setUp(folder, { ...step, env, shown }));
  }

  openFolder(folder: string): Snapshot {
    return this.backend.open(folder);
  }

  /** Runs a task and throws its writes away. */
  run(from: Snapshot, task: SandboxTask): Promise<StepResult> {
    const attempt = async () => ({ result: await this.backend.run(from, this.#toStep(task)) });
    return this.#runUndisturbed(attempt).then(({ result }) => result);
  }

  /** Runs a task and keeps its writes. The caller discards the snapshot. */
  runAndKeep(from: Snapshot, task: SandboxTask): Promise<KeptStep> {
    return this.#runUndisturbed(() => this.backend.runAndKeep(from, this.#toStep(task)));
  }

  /** As `runAndKeep`, for a task that costs money: it is not tried again after a timeout. */
  runOnceAndKeep(from: Snapshot, task: SandboxTask): Promise<KeptStep> {
    return this.#runBesideOthers(() => this.backend.runAndKeep(from, this.#toStep(task)));
  }

  async #runUndisturbed<T extends Attempt>(attempt: () => Promise<T>): Promise<T> {
    const first = await this.#runBesideOthers(() => repeatIfPaused(attempt));
    if (!needsRetryAlone(first.result)) return first;
    await first.snapshot?.discard();
    return stepLock.alone(() => repeatIfPaused(attempt));
  }

  #runBesideOthers<T>(step: () => Promise<T>): Promise<T> {
    return this.room.sandboxes(() => stepLock.together(step));
  }

  #toStep({ toolchain, ...task }: SandboxTask): Step {
    requireTimeLeft();
    throwIfCancelled(task.signal);
    requirePinnedPrograms(toolchain);
    const { root, env, shown, covers } = toolchain;
    return { ...task, root, env, shown, covers, hidden: this.hidden, limits: this.limits, inSlot: this.room.commands };
  }
}

/** Whatever it gave: a pause can fail a test that has a timer of its own, and can let a step that is too slow finish. */
async function repeatIfPaused<T extends Attempt>(attempt: () => Promise<T>): Promise<T> {
  for (let repeats = 0; ; repeats++) {
    const tried = await attempt();
    if (!tried.result.wasPaused || repeats === REPEATS_AFTER_A_PAUSE) return tried;
    await tried.snapshot?.discard();
  }
}

/**
 * Other steps may have caused a timeout or a kill by the kernel, and their files may have been taken for hidden ones of
 * this step. Each counts only when it happens alone too.
 */
function needsRetryAlone({ exceeded, status }: StepResult): boolean {
  return exceeded === 'timeout' || exceeded === 'disk-limit' || status === KILLED;
}
