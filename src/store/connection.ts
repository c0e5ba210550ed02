import { accessSync, constants, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import Sqlite from 'libsql';
import { errorCode } from '../lib/errors.js';
import { lstatIfThere } from '../lib/files.js';
import { storeFault } from './faults.js';

const FILE = 'store.sqlite';

export function hasStore(folder: string): boolean {
  try {
    statSync(join(folder, FILE));
    return true;
  } catch (error) {
    // A store that we may not look at is not an empty one.
    if (errorCode(error) === 'EACCES') throw storeFault('store-unreadable', folder, error);
    return false;
  }
}

/** A command that is going to write learns here that it cannot, before it has spent time or money. */
export function connect(folder: string, willWrite: boolean): Sqlite.Database {
  const file = join(folder, FILE);
  const refusal = findWriteRefusal([folder, file]);
  if (refusal && willWrite) throw storeFault('store-read-only', folder, refusal);
  // To read, SQLite makes two files beside the store. It can do without them if no process has a log of writes there.
  const isArchived = refusal !== undefined && !lstatIfThere(`${file}-wal`)?.size;
  try {
    return new Sqlite(isArchived ? `${pathToFileURL(file)}?immutable=1` : file);
  } catch (error) {
    throw storeFault('store-unreadable', folder, error);
  }
}

function findWriteRefusal(paths: readonly string[]): unknown {
  try {
    for (const path of paths) accessSync(path, constants.W_OK);
    return undefined;
  } catch (error) {
    return errorCode(error) === 'ENOENT' ? undefined : error;
  }
}
