import { errorCode, MachineError, messageOf } from '../lib/errors.js';

const STATES = {
  'disk-full': 'cannot be written; free some space and run again: finished verdicts are kept',
  'store-read-only': 'is read-only; make its folder and files writable, or name another with --store',
  'store-locked': 'is locked by another process; run again when that has let go',
  'store-damaged': 'is damaged; restore it from a copy, or name another with --store',
  'store-unreadable': 'cannot be opened; check its disk, and the permissions of its folder and files',
} as const;

type Reason = keyof typeof STATES;

/** By the code of a system error, or by SQLite's primary result code. */
const REASONS: Readonly<Record<string, Reason>> = {
  ENOSPC: 'disk-full',
  EDQUOT: 'disk-full',
  SQLITE_FULL: 'disk-full',
  SQLITE_IOERR: 'disk-full',
  EROFS: 'store-read-only',
  SQLITE_READONLY: 'store-read-only',
  SQLITE_BUSY: 'store-locked',
  SQLITE_LOCKED: 'store-locked',
  SQLITE_PROTOCOL: 'store-locked',
  SQLITE_CORRUPT: 'store-damaged',
  SQLITE_NOTADB: 'store-damaged',
  EACCES: 'store-unreadable',
  EPERM: 'store-unreadable',
  EIO: 'store-unreadable',
  SQLITE_CANTOPEN: 'store-unreadable',
  SQLITE_PERM: 'store-unreadable',
};

/** SQLite gives these its general error code. */
const SIGNS_OF_DAMAGE = ['malformed JSON', 'unsupported file format'];

export function storeFault(reason: Reason, folder: string, cause: unknown): MachineError {
  return new MachineError(reason, `the store ${folder} ${STATES[reason]} (${messageOf(cause)})`, { cause });
}

/** Undefined for an error that is not the machine's. */
export function asStoreFault(error: unknown, folder: string): MachineError | undefined {
  if (SIGNS_OF_DAMAGE.includes(messageOf(error))) return storeFault('store-damaged', folder, error);
  const primaryCode = (errorCode(error) ?? '').split('_', 2).join('_');
  const reason = REASONS[primaryCode];
  return reason && storeFault(reason, folder, error);
}
