import { measureFolder, usedBytes } from '../disk.js';
import { PROJECT } from '../environment.js';
import { sharedMemoryBytes } from './processes.js';
import { measureUnlinkedFiles } from './unlinked-files.js';

/** Host paths to where a step's writes go. */
export interface WritePlaces {
  proc: string;
  /** File systems of the step's own. They count their unlinked files by themselves. */
  memoryMounts: readonly string[];
  /** The host folder that receives the writes to the project, unless that is a memory mount. */
  folder?: string;
}

/** Of the whole machine: quick to read, but others write there too. */
interface MachineUse {
  disk: number;
  memory: number;
}

const MEMORY_FILES = '/memfd:';

/** Counts the bytes in a step's files, with a name or without. Make it before the command starts. */
export class WriteMeter {
  readonly #startFolderBytes: number;
  readonly #start: MachineUse;
  #atLastSearch: MachineUse;
  #searchedBytes = 0;
  #usesSegments = false;

  constructor(
    private readonly places: WritePlaces,
    private readonly limitBytes: number,
  ) {
    this.#startFolderBytes = this.#measureFolder() ?? 0;
    this.#start = this.#readMachineUse();
    this.#atLastSearch = this.#start;
  }

  /** Searching for files is dear. It is done when `isDue`, or when the machine has gained enough to break the limit. */
  isOverLimit(isDue: boolean): boolean {
    const mounted = this.places.memoryMounts.reduce((sum, mount) => sum + usedBytes(mount), 0);
    const now = this.#readMachineUse();
    const gained = gainBetween(this.#atLastSearch, now);
    const mayBeOver = mounted + this.#searchedBytes + gained.disk + gained.memory >= this.limitBytes;
    if (isDue || mayBeOver) {
      this.#atLastSearch = now;
      this.#searchedBytes = this.#search(gainBetween(this.#start, now), mounted, mayBeOver);
    }
    return mounted + this.#searchedBytes >= this.limitBytes;
  }

  /** A step that hides its files answers for all that the machine has gained. */
  #search(gained: MachineUse, mounted: number, inEveryThread: boolean): number {
    const prefixes = this.places.folder ? [MEMORY_FILES, `${PROJECT}/`] : [MEMORY_FILES];
    // Before the named files, so that one which is unlinked meanwhile does not count twice.
    const unlinked = measureUnlinkedFiles(this.places.proc, { prefixes, inEveryThread });
    this.#usesSegments ||= unlinked.mapsSegment;
    const folderBytes = this.#measureFolder();
    const named = (folderBytes ?? 0) - this.#startFolderBytes;
    const estimates = [named + unlinked.bytes];
    if (unlinked.isPartial || folderBytes === undefined) estimates.push(gained.disk);
    if (unlinked.isPartial || this.#usesSegments) estimates.push(gained.memory - mounted);
    return Math.max(...estimates);
  }

  #measureFolder(): number | undefined {
    const { folder } = this.places;
    return folder ? measureFolder(folder) : 0;
  }

  #readMachineUse(): MachineUse {
    const { folder } = this.places;
    return { disk: folder ? usedBytes(folder) : 0, memory: sharedMemoryBytes() };
  }
}

function gainBetween(before: MachineUse, after: MachineUse): MachineUse {
  return { disk: Math.max(0, after.disk - before.disk), memory: Math.max(0, after.memory - before.memory) };
}
