import { closeSync, mkdirSync, openSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isatty } from 'node:tty';
import { errorCode, InputError, isOutOfSpace, MachineError, writingProblem } from './errors.js';
import { unlessGone } from './files.js';
import { printable } from './text.js';

const STORE_FILE = /(^|\/)store\.sqlite(-wal|-shm|-journal)?$/;
/** Another name would mend these. Any other failure to write is the machine's. */
const BAD_NAME = ['EACCES', 'EPERM', 'EEXIST', 'ENOENT', 'ENOTDIR', 'EISDIR', 'ELOOP', 'ENAMETOOLONG', 'ENXIO'];

/** A file that the user named. It appears whole, on `finish`, or not at all. */
export interface Output {
  write(content: string | Buffer): void;
  finish(): void;
  /** Does nothing after `finish`. */
  abandon(): void;
}

/** `-` is standard output. */
export function writeOutput(file: string, content: string | Buffer): void {
  if (file === '-') {
    process.stdout.write(fitFor(process.stdout.fd, content));
    return;
  }
  const output = openOutput(file);
  output.write(content);
  output.finish();
}

/** For a command that works long before it writes. */
export function requireWritable(file: string): void {
  const existing = unlessGone(() => statSync(file));
  // Opening a pipe would end its reader's input.
  if (file !== '-' && (!existing || existing.isFile() || existing.isDirectory())) openOutput(file).abandon();
}

export function openOutput(file: string): Output {
  const existing = unlessGone(() => statSync(file));
  if (existing?.isDirectory()) throw new InputError('is a folder; name a file', { file });
  const target = existing?.isFile() ? realpathSync(file) : file;
  if (STORE_FILE.test(target))
    throw new InputError('is a store, and is never overwritten; name another file', { file });
  // A pipe or a device cannot be replaced.
  const draft = existing && !existing.isFile() ? target : `${target}.${process.pid}.part`;
  let descriptor: number | undefined;
  const close = (): void => {
    const open = descriptor;
    descriptor = undefined;
    if (open !== undefined) closeSync(open);
  };
  const abandon = (): void => {
    process.off('exit', abandon);
    close();
    if (draft !== target) unlessGone(() => rmSync(draft, { force: true }));
  };
  const rules = (work: () => void): void => {
    try {
      work();
    } catch (error) {
      abandon();
      throw explainFailure(error, file, draft);
    }
  };
  process.on('exit', abandon);
  rules(() => {
    mkdirSync(dirname(target), { recursive: true });
    descriptor = openSync(draft, 'w');
  });
  return {
    write: (content) => rules(() => writeFileSync(descriptor as number, fitFor(descriptor as number, content))),
    finish: () =>
      rules(() => {
        close();
        if (draft !== target) renameSync(draft, target);
        abandon();
      }),
    abandon,
  };
}

/** A terminal has names too, such as /dev/tty. A file or a pipe gets the data as it is. */
function fitFor(descriptor: number, content: string | Buffer): string | Buffer {
  return isatty(descriptor) ? printable(content.toString()) : content;
}

function explainFailure(error: unknown, file: string, draft: string): Error {
  const problem = `cannot be written: ${writingProblem(error).replaceAll(draft, file)}`;
  if (BAD_NAME.includes(errorCode(error) ?? '')) return new InputError(problem, { file }, { cause: error });
  return new MachineError(isOutOfSpace(error) ? 'disk-full' : 'output-failed', `${file}: ${problem}`, { cause: error });
}

/** Under any name: a link to an input is that input. */
export function refuseToOverwrite(outputs: readonly string[], inputs: readonly string[]): void {
  const identity = (file: string): string => {
    const stats = unlessGone(() => statSync(file));
    return stats ? `${stats.dev} ${stats.ino}` : resolve(file);
  };
  const read = new Set(inputs.map(identity));
  const written = new Set<string>();
  for (const file of outputs) {
    if (read.has(identity(file)))
      throw new InputError('is an input, and inputs are never overwritten; name another file', { file });
    if (written.size === written.add(identity(file)).size) throw new InputError('is named for two outputs', { file });
  }
}
