/** A place in a user's file. Lines and columns count from 1. */
export interface Place {
  file: string;
  line?: number;
  column?: number;
}

/** The user's input is wrong. The command line prints the message and exits with 2. */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly place: Place | undefined;

  constructor(problem: string, place?: Place, options?: ErrorOptions) {
    super(place ? `${describePlace(place)}: ${problem}` : problem, options);
    this.place = place;
  }
}

/** The sandbox, disk, network or toolchain failed. Never a patch's fault, so it leaves candidates unscored. */
export class MachineError extends Error {
  override readonly name = 'MachineError';
  /** A short stable word, such as `disk-full`. */
  readonly reason: string;

  constructor(reason: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.reason = reason;
  }
}

export function describePlace({ file, line, column }: Place): string {
  return [file, line, column].filter((part) => part !== undefined).join(':');
}

/** The `code` of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const WRITING_PROBLEMS: Readonly<Record<string, string>> = {
  EEXIST: 'a file stands where its path needs a folder',
  ENOTDIR: 'a file stands where its path needs a folder',
  ENOSPC: 'the disk is full',
  EPIPE: 'its reader has closed it',
};

/** Why a file or a folder could not be made or written. */
export function writingProblem(error: unknown): string {
  return WRITING_PROBLEMS[errorCode(error) ?? ''] ?? messageOf(error);
}

/** As a program says it, or the code of a system error. */
export const OUT_OF_SPACE = /ENOSPC|EDQUOT|No space left on device|Disk quota exceeded/;

export function isOutOfSpace(error: unknown): boolean {
  return OUT_OF_SPACE.test(errorCode(error) ?? '');
}
