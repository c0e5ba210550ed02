/** One word of a POSIX shell command, whatever the text holds. */
export function quote(text: string): string {
  return /^[\w./:@=+-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** A shell's statuses for a command that it cannot find or start. */
export const NOT_STARTED: readonly number[] = [126, 127];

/** From here up, a shell's status means that the command could not start, or died of a signal. */
export const ABNORMAL_STATUS = 126;
