import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { quote } from '../../../lib/shell.js';
import { type ProcessGroup, startGroup } from '../../host/process-group.js';
import { SYSTEM_PATH } from '../environment.js';
import { withInheritedCovered } from '../pipes.js';

/** The descriptors that bubblewrap gets, after the three usual ones. */
export const CHANNELS = { ready: 3, collected: 4, status: 5, release: 6, filter: 7, info: 8 } as const;

/** One start of bubblewrap. The other fields are paths. */
export interface Launch {
  command: readonly string[];
  stdout: string;
  stderr: string;
  collected: string;
  filter: string;
}

export interface LaunchListener {
  /** With the host's number for the sandbox's first process. */
  onCreated(pid: number): void;
  /** The edits are made, and the start script waits. */
  onReady(): void;
}

/** A line of bubblewrap's `--json-status-fd`, or the launcher's own after bubblewrap has ended. */
interface Status {
  'child-pid'?: number;
  'exit-code'?: number;
  ended?: true;
}

const idle = new Set<Launcher>();

/**
 * A shell that starts one sandbox after another, because forking Node costs as much as all of bubblewrap's work.
 * Its channels outlive a sandbox, so the start script closes them all before the command.
 */
export class Launcher {
  #listener: LaunchListener | undefined;
  #finish: ((status: number | null) => void) | undefined;
  #exitCode: number | null = null;
  #isAlive = true;

  private constructor(private readonly group: ProcessGroup) {
    group.child.unref();
    for (const stream of group.child.stdio) (stream as Socket | null)?.on('error', () => undefined).unref();
    this.#channel('ready').on('data', () => this.#listener?.onReady());
    createInterface({ input: this.#channel('status') })
      .on('error', () => undefined)
      .on('line', (line) => this.#readStatus(line));
    void group.ended.then(() => {
      this.kill();
      this.#finish?.(null);
    });
  }

  /**
   * `--die-with-parent` is not enough, so nothing starts before the shell's group is sure to die with us. That flag binds
   * bubblewrap's outer process at once, but the sandbox's first process only after all the mounts. That one begins by
   * waiting for the outer on an eventfd, which never reports a lost writer.
   */
  static async take(): Promise<Launcher> {
    const [launcher] = idle;
    if (launcher && idle.delete(launcher)) return launcher;
    const stdio = ['pipe' as const, ...withInheritedCovered(['ignore', 'ignore', 'pipe', 'ignore', 'pipe', 'pipe'])];
    const group = await startGroup('/bin/sh', ['-s'], { env: { PATH: SYSTEM_PATH }, cwd: '/', stdio });
    const started = new Launcher(group);
    await group.tracked;
    return started;
  }

  /** Resolves to the command's status. It is null when bubblewrap was killed, or did not get as far as the script. */
  launch({ command, stdout, stderr, collected, filter }: Launch, listener: LaunchListener): Promise<number | null> {
    if (!this.#isAlive) return Promise.resolve(null);
    this.#listener = listener;
    this.#exitCode = null;
    const outputs = `2>${quote(stderr)} >${quote(stdout)} ${CHANNELS.collected}>${quote(collected)}`;
    const inputs = `</dev/null ${CHANNELS.filter}<${quote(filter)}`;
    // bubblewrap waits for a user namespace's maps only if it has this one too.
    const unread = `${CHANNELS.info}>/dev/null`;
    const report = `echo '{"ended": true}' >&${CHANNELS.status}`;
    this.group.child.stdin?.write(`${command.map(quote).join(' ')} ${outputs} ${inputs} ${unread}; ${report}\n`);
    return new Promise((finish) => {
      this.#finish = finish;
    });
  }

  /** Lets go on what waits at this channel. */
  answer(channel: 'release' | 'ready'): void {
    this.#channel(channel).write('\n');
  }

  /** Only after a sandbox that has read all its answers. */
  giveBack(): void {
    if (this.#isAlive) idle.add(this);
  }

  kill(): void {
    this.#isAlive = false;
    idle.delete(this);
    this.group.kill();
    // A start script that has left the group, and is not tracked yet, ends when it finds its channel closed.
    for (const stream of this.group.child.stdio) stream?.destroy();
  }

  #readStatus(line: string): void {
    const status = parseStatus(line);
    if (status['child-pid'] !== undefined) this.#listener?.onCreated(status['child-pid']);
    this.#exitCode = status['exit-code'] ?? this.#exitCode;
    if (!status.ended) return;
    this.#listener = undefined;
    this.#finish?.(this.#exitCode);
  }

  #channel(name: keyof typeof CHANNELS): Socket {
    return (this.group.child.stdio as unknown[])[CHANNELS[name]] as Socket;
  }
}

/** bubblewrap writes its first line in parts, so a kill can cut it short. Nothing more can be trusted then. */
function parseStatus(line: string): Status {
  try {
    return JSON.parse(line);
  } catch {
    return { ended: true };
  }
}
