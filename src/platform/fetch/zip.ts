import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isOutOfSpace, MachineError, messageOf } from '../../lib/errors.js';
import { isWithin } from '../../lib/files.js';

const MAX_UNPACKED_BYTES = 1024 ** 3;

/** Unpacks a zip or jar archive's files into `target`. It makes no links. */
export async function unzip(archive: string, target: string): Promise<void> {
  const { unzipSync } = await import('fflate');
  let bytes = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    bytes += originalSize;
    if (bytes > MAX_UNPACKED_BYTES) throw new Error('it unpacks to more than 1 GiB');
    if (!isWithin(target, join(target, name))) throw new Error(`${name} leaves the folder`);
    return !name.endsWith('/');
  };
  try {
    mkdirSync(target, { recursive: true });
    for (const [name, content] of Object.entries(unzipSync(readFileSync(archive), { filter }))) {
      mkdirSync(dirname(join(target, name)), { recursive: true });
      writeFileSync(join(target, name), content);
    }
  } catch (error) {
    if (isOutOfSpace(error)) throw error;
    throw new MachineError(
      'bad-archive',
      `the source is not a zip archive that is safe to unpack: ${messageOf(error)}`,
    );
  }
}

/** The names of an archive's files, without unpacking any. */
export async function listZip(archive: string): Promise<string[]> {
  const { unzipSync } = await import('fflate');
  const names: string[] = [];
  const filter = ({ name }: { name: string }): boolean => {
    names.push(name);
    return false;
  };
  try {
    unzipSync(readFileSync(archive), { filter });
  } catch (error) {
    throw new MachineError('bad-archive', `${archive} is not a zip archive: ${messageOf(error)}`);
  }
  return names;
}
