import { rmSync } from 'node:fs';
import { MachineError } from '../../lib/errors.js';
import { hashFile } from '../../lib/hash.js';
import { findProgram, installCommand, lastLines, runOnHost } from '../host/programs.js';

/** One way to get a file. Resolves to what went wrong, if anything did. */
export interface DownloadSource {
  name: string;
  fetch(target: string): Promise<string | undefined>;
}

/** Tries each source until one gives the file with this hash. */
export async function downloadVerified(
  sources: readonly DownloadSource[],
  sha256: string,
  target: string,
): Promise<void> {
  const problems: string[] = [];
  let reason = 'fetch-failed';
  for (const source of sources) {
    rmSync(target, { force: true });
    const problem = await source.fetch(target);
    const found = problem === undefined ? await hashFile(target, 'sha256', 'hex') : undefined;
    if (found === sha256) return;
    if (found) reason = 'hash-mismatch';
    problems.push(`${source.name}: ${problem ?? `its sha256 is ${found}, and the case pins ${sha256}`}`);
  }
  const shown =
    problems.length > 3
      ? problems.filter((problem, index) => problem.includes('sha256') || index >= problems.length - 2)
      : problems;
  throw new MachineError(
    reason,
    `cannot fetch the source: ${shown.join('; ') || 'apt knows no mirror, and the case has no url'}`,
  );
}

/** curl, because it follows the user's proxy and certificate settings. */
export function byUrl(url: string): DownloadSource {
  const fetch = async (target: string): Promise<string | undefined> => {
    if (!findProgram('curl')) return `curl is missing. Install it: ${installCommand('curl')}`;
    const timeouts = ['--connect-timeout', '20', '--speed-limit', '1', '--speed-time', '60'];
    const { ok, stderr } = await runOnHost('curl', ['-fsSL', '--globoff', ...timeouts, '-o', target, '--url', url]);
    return ok ? undefined : lastLines(stderr, 1);
  };
  return { name: url, fetch };
}
