/** The repository did not answer, or not with the file. */
export const FAILED_DOWNLOAD = /^.*(Could not transfer|Failed to transfer|Checksum validation failed).*/m;

/** The repository answered that it has no such file. */
export const MISSING_ARTIFACT =
  /^.*(Could not find artifact|Failure to find|was not found in|No versions available for|No plugin found for prefix).*/m;

/** The line of Maven's output that holds the pattern, without its advice. */
export function findFailure(output: string, pattern: RegExp): string | undefined {
  const errors = output.split('\n').filter((line) => /\[(ERROR|FATAL)\]/.test(line));
  const [line] = pattern.exec(errors.join('\n')) ?? [];
  return line?.replace(/^.*\[(ERROR|FATAL)\]\s*| -> \[Help.*/g, '').slice(0, 600);
}
