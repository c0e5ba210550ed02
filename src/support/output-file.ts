import { mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorCode, InputError, MachineError, messageOf } from './errors.js';
import { unlessGone } from './files.js';

/** Writes a file that the user named, whole or not at all. `-` is standard output. */
export function writeOutput(file: string, content: string | Buffer): void {
  if (file === '-') {
    process.stdout.write(content);
    return;
  }
  const existing = unlessGone(() => statSync(file));
  if (existing?.isDirectory()) throw new InputError('is a folder; name a file', { file });
  const target = existing?.isFile() ? realpathSync(file) : file;
  // A pipe or a device cannot be replaced.
  const draft = existing && !existing.isFile() ? target : `${target}.${process.pid}.part`;
  try {
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(draft, content);
    if (draft !== target) renameSync(draft, target);
  } catch (error) {
    if (draft !== target) unlessGone(() => rmSync(draft, { force: true }));
    if (errorCode(error) === 'ENOSPC') throw new MachineError('disk-full', `${file}: the disk is full`);
    throw new InputError(`cannot be written: ${messageOf(error).replaceAll(draft, file)}`, { file }, { cause: error });
  }
}
