import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { errorCode } from '../../../lib/errors.js';
import { listProcesses, whileAlive } from './processes.js';

export interface UnlinkedFiles {
  bytes: number;
  /** The step holds something whose size we cannot read. */
  isPartial: boolean;
  /** A System V segment outlives its mappings, and nothing outside the sandbox can list it then. */
  mapsSegment: boolean;
}

export interface Search {
  /** How the paths of the files that count begin, inside the sandbox. */
  prefixes: readonly string[];
  /** A thread may have descriptors of its own, but looking at each is dear. */
  inEveryThread: boolean;
}

const DELETED_MAPPING = /^0*([\da-f]+)-0*([\da-f]+) \S+ \S+ \S+ \d+ +(.*) \(deleted\)$/gm;
const IN_FLIGHT = /^scm_fds:\s*[1-9]/m;
const GONE = ['ENOENT', 'ESRCH'];
const BUBBLEWRAP_PID = '1';

/** The files without a name that a sandbox keeps alive, by a descriptor or a mapping. `proc` is its /proc. */
export function measureUnlinkedFiles(proc: string, { prefixes, inEveryThread }: Search): UnlinkedFiles {
  const finder = new Finder(prefixes);
  for (const pid of listProcesses(proc).filter((one) => one !== BUBBLEWRAP_PID)) {
    const threads = (inEveryThread && whileAlive(() => readdirSync(`${proc}/${pid}/task`))) || [pid];
    // /proc does not list a thread's own folder, but has one.
    const living = threads.map((thread) => `${proc}/${thread}`).filter(isRunning);
    for (const thread of living) finder.addDescriptors(thread);
    if (living[0]) finder.addMappings(living[0]);
  }
  const { sizes, isPartial, mapsSegment } = finder;
  return { bytes: [...sizes.values()].reduce((sum, size) => sum + size, 0), isPartial, mapsSegment };
}

class Finder {
  /** By device and inode, as many descriptors and mappings may hold one file. */
  readonly sizes = new Map<string, number>();
  isPartial = false;
  mapsSegment = false;

  constructor(private readonly prefixes: readonly string[]) {}

  addDescriptors(thread: string): void {
    const descriptors = this.#look(thread, () => readdirSync(`${thread}/fd`)) ?? [];
    for (const descriptor of descriptors) this.#look(thread, () => this.#addDescriptor(thread, descriptor));
  }

  addMappings(thread: string): void {
    const maps = this.#look(thread, () => readFileSync(`${thread}/maps`, 'utf8')) ?? '';
    for (const [, start, end, path = ''] of maps.matchAll(DELETED_MAPPING)) {
      this.mapsSegment ||= path.startsWith('/SYSV');
      // Only root may follow this link.
      this.#look(thread, () => this.#addFile(path, `${thread}/map_files/${start}-${end}`));
    }
  }

  #addDescriptor(thread: string, descriptor: string): void {
    const link = `${thread}/fd/${descriptor}`;
    const path = readlinkSync(link);
    if (path.endsWith(' (deleted)')) this.#addFile(path, link);
    if (!path.startsWith('socket:')) return;
    // A descriptor that was sent and not yet received is in no process's table.
    this.isPartial ||= IN_FLIGHT.test(readFileSync(`${thread}/fdinfo/${descriptor}`, 'utf8'));
  }

  #addFile(path: string, link: string): void {
    if (!this.prefixes.some((prefix) => path.startsWith(prefix))) return;
    const { dev, ino, nlink, blocks } = statSync(link, { bigint: true });
    if (nlink === 0n) this.sizes.set(`${dev} ${ino}`, Number(blocks) * 512);
  }

  #look<T>(thread: string, look: () => T): T | undefined {
    try {
      return look();
    } catch (error) {
      // A process that is ending refuses us too.
      this.isPartial ||= !GONE.includes(errorCode(error) ?? '') && isRunning(thread);
      return undefined;
    }
  }
}

function isRunning(thread: string): boolean {
  return whileAlive(() => readFileSync(`${thread}/status`, 'utf8').includes('\nVmSize:')) ?? false;
}
