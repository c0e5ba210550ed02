import { chmodSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { MachineError } from '../../../lib/errors.js';
import { withTemporaryFolder } from '../../host/cache.js';
import { findProgram, runOnHost } from '../../host/programs.js';
import { PROJECT } from '../environment.js';
import { DEFAULT_LIMITS } from '../limits.js';
import { sandboxAdvice } from './advice.js';
import { runInBubblewrap } from './run-step.js';
import { CAN_FILTER } from './system-calls.js';

/** What this machine's bubblewrap and kernel can do. */
export interface Features {
  program: string;
  version: string;
  overlay: boolean;
  /** We are root, and give the step a real unprivileged user: root's own id would own /dev/null and escape process limits. */
  dropsRoot: boolean;
  /** No new user namespaces, and no kernel keyring. */
  filtersCalls: boolean;
  /** Address randomisation is off inside: with much of it, sanitized programs crash at random as they start. */
  fixedAddresses: boolean;
  /** The kernel itself caps /tmp and /dev/shm. */
  sizesMounts: boolean;
}

/** The last is the first to be given up. */
const OPTIONAL_FEATURES = ['dropsRoot', 'filtersCalls', 'fixedAddresses', 'overlay'] as const;

/** Finds the best sandbox that really works here, by starting one. Throws when there is none. */
export async function detectFeatures(): Promise<Features> {
  const program = findBubblewrap();
  const [version, help] = await Promise.all([runOnHost(program, ['--version']), runOnHost(program, ['--help'])]);
  const best: Features = {
    program,
    version: version.stdout.trim(),
    sizesMounts: help.stdout.includes('--size'),
    overlay: help.stdout.includes('--tmp-overlay') && process.env.PATCHASSAY_OVERLAY !== '0',
    dropsRoot: process.getuid?.() === 0,
    filtersCalls: CAN_FILTER,
    fixedAddresses: true,
  };
  let lastProblem = '';
  for (const features of listFallbacks(best)) {
    const problem = await tryOut(features);
    if (problem === undefined) return features;
    lastProblem = problem;
  }
  throw noSandbox(lastProblem);
}

function findBubblewrap(): string {
  if (process.platform !== 'linux') throw noSandbox(`this is ${process.platform}, and the sandbox needs Linux`);
  const named = process.env.PATCHASSAY_BWRAP;
  const program = findProgram(named || 'bwrap');
  if (program) return program;
  throw noSandbox(named ? `PATCHASSAY_BWRAP names ${named}, which is not a program` : 'bubblewrap is not installed');
}

/** Every way to do without some of the optional features, best first. */
function listFallbacks(best: Features): Features[] {
  let fallbacks = [best];
  for (const name of OPTIONAL_FEATURES.filter((one) => best[one])) {
    fallbacks = fallbacks.flatMap((features) => [features, { ...features, [name]: false }]);
  }
  return fallbacks;
}

export function listWarnings({ dropsRoot, filtersCalls, fixedAddresses }: Features): string[] {
  const warnings: string[] = [];
  if (process.getuid?.() === 0 && !dropsRoot) warnings.push("steps keep root's user id, without its privileges");
  if (!filtersCalls) warnings.push('system calls are not filtered');
  if (!fixedAddresses) warnings.push('address randomisation stays on, which can crash sanitized programs');
  return warnings;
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
    const step = {
      command,
      edits: [],
      env: {},
      shown: [],
      hidden: [],
      network: false,
      timeoutSeconds: 60,
      limits: DEFAULT_LIMITS,
    };
    try {
      const { stdout, stderr } = await runInBubblewrap(features, { args, folder: upper }, step);
      return stdout === 'works\n' ? undefined : stderr.trim();
    } catch (error) {
      if (error instanceof MachineError && error.reason !== 'disk-full') return error.message;
      throw error;
    }
  });
}

function noSandbox(problem: string): MachineError {
  return new MachineError(
    'no-sandbox',
    `No working sandbox, so nothing will run: ${problem}.\n${sandboxAdvice(problem)}`,
  );
}
