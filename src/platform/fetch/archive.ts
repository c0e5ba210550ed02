import { closeSync, mkdirSync, openSync, readdirSync, readSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { isOutOfSpace, MachineError, messageOf } from '../../lib/errors.js';
import { removeTree } from '../../lib/files.js';
import { mustRunOnHost } from '../host/programs.js';

const MAX_UNPACKED_BYTES = 4 * 1024 ** 3;

/** By their first bytes. The tar library reads gzip itself. */
const DECOMPRESSORS: Readonly<Record<string, string>> = { fd377a: 'xz', '425a68': 'bzip2' };

/** Unpacks a tar archive as the new folder `target`, without its single top folder if it has one. */
export async function unpack(archive: string, target: string): Promise<void> {
  const { extract } = await import('tar');
  const file = await decompress(archive);
  const unpacked = `${target}.unpacked`;
  mkdirSync(unpacked);
  let bytes = 0;
  try {
    await extract({
      file,
      cwd: unpacked,
      strict: true,
      preserveOwner: false,
      filter: (_path, entry) => {
        bytes += entry.size;
        // Old npm releases carry modes that nobody but their author could use.
        entry.mode = (entry.mode ?? 0) & 0o100 ? 0o755 : 0o644;
        return bytes <= MAX_UNPACKED_BYTES && !('type' in entry && /Device|FIFO/.test(entry.type));
      },
    });
  } catch (error) {
    if (isOutOfSpace(error)) throw error;
    throw new MachineError(
      'bad-archive',
      `the source is not a tar archive that is safe to unpack: ${messageOf(error)}`,
    );
  }
  if (bytes > MAX_UNPACKED_BYTES) throw new MachineError('bad-archive', 'the source unpacks to more than 4 GiB');
  const [top, ...others] = readdirSync(unpacked, { withFileTypes: true });
  renameSync(top?.isDirectory() && others.length === 0 ? join(unpacked, top.name) : unpacked, target);
  await Promise.all([removeTree(unpacked), removeTree(file)]);
}

async function decompress(archive: string): Promise<string> {
  const start = Buffer.alloc(3);
  const descriptor = openSync(archive, 'r');
  readSync(descriptor, start);
  closeSync(descriptor);
  const program = DECOMPRESSORS[start.toString('hex')];
  if (!program) return archive;
  const suffix = program === 'xz' ? 'xz' : 'bz2';
  renameSync(archive, `${archive}.plain.${suffix}`);
  await mustRunOnHost('bad-archive', program, ['-d', `${archive}.plain.${suffix}`]);
  return `${archive}.plain`;
}
