import { chmodSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { MachineError } from '../../../lib/errors.js';
import { withTemporaryFolder } from '../../host/cache.js';
import { findProgram, runOnHost } from '../../host/programs.js';
import { DEFAULT_LIMITS } from '../limits.js';
import type { Features } from '../step.js';
import { sandboxAdvice } from './advice.js';
import { PROJECT } from './mounts.js';
import { runInBubblewrap } from './run-step.js';
import { CAN_FILTER } from './system-calls.js';

/** Finds the best sandbox that really works here, by starting one. Throws when there is none. */
export async function detectFeatures(): Promise<Features> {
  if (process.platform !== 'linux') throw refusal(`this is ${process.platform}, and the sandbox needs Linux`);
  const program = findProgram(process.env.PATCHASSAY_BWRAP || 'bwrap');
  if (!program) {
    const { PATCHASSAY_BWRAP: named } = process.env;
    throw refusal(named ? `PATCHASSAY_BWRAP names ${named}, which is not a program` : 'bubblewrap is not installed');
  }
  const [version, help] = await Promise.all([runOnHost(program, ['--version']), runOnHost(program, ['--help'])]);
  const offers = (flag: string): boolean => help.stdout.includes(flag);
  const choices = (wanted: boolean): boolean[] => (wanted ? [true, false] : [false]);

  const known = { program, version: version.stdout.trim(), sizesMounts: offers('--size') };
  let failure = '';
  for (const dropsRoot of choices(process.getuid?.() === 0)) {
    for (const filtersCalls of choices(CAN_FILTER)) {
      for (const fixedAddresses of choices(true)) {
        for (const overlay of choices(offers('--tmp-overlay') && process.env.PATCHASSAY_OVERLAY !== '0')) {
          const features = { ...known, overlay, dropsRoot, filtersCalls, fixedAddresses };
          const problem = await tryOut(features);
          if (problem === undefined) return features;
          failure = problem;
        }
      }
    }
  }
  throw refusal(failure);
}

function tryOut(features: Features): Promise<string | undefined> {
  return withTemporaryFolder(async (folder) => {
    const lower = join(folder, 'lower');
    const upper = join(folder, 'upper');
    const work = join(folder, 'work');
    for (const path of [lower, join(lower, 'old'), upper, work]) {
      mkdirSync(path);
      chmodSync(path, 0o777);
    }
    const args = features.overlay
      ? ['--overlay-src', lower, '--overlay', upper, work, PROJECT]
      : ['--bind', upper, PROJECT];
    // Replacing a folder needs extended attributes, which some file systems do not give an overlay.
    const command = 'rm -rf old && mkdir old && echo works';
    const step = { command, edits: [], env: {}, shown: [], hidden: [], network: false, timeoutSeconds: 60 };
    try {
      const { stdout, stderr } = await runInBubblewrap(features, DEFAULT_LIMITS, { args, folder: upper }, step);
      return stdout === 'works\n' ? undefined : stderr.trim();
    } catch (error) {
      if (error instanceof MachineError && error.reason !== 'disk-full') return error.message;
      throw error;
    }
  });
}

function refusal(problem: string): MachineError {
  return new MachineError(
    'no-sandbox',
    `No working sandbox, so nothing will run: ${problem}.\n${sandboxAdvice(problem)}`,
  );
}
