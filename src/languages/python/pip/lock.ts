import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderTree } from '../../../lib/diff/folder-tree.js';
import { InputError, messageOf } from '../../../lib/errors.js';
import { contentKey } from '../../../lib/hash.js';
import { cachedFolder } from '../../../platform/host/cache.js';
import type { Toolchain } from '../../../platform/toolchains/toolchain.js';
import type { BranchLock, BranchLockRequest, LockRequest } from '../../package-manager.js';
import { lockWheels } from './pip.js';
import { nameOf, REQUIREMENT } from './requirement.js';
import { readRequirements, readTestRequirements } from './requirements.js';

const NOTE = 'note.txt';

export async function lockRequirements(
  { tree, release, packages, target }: LockRequest,
  toolchain: Toolchain,
): Promise<void> {
  const bad = packages.find((name) => !REQUIREMENT.test(name));
  if (bad) throw new InputError(`${bad} must be a requirement such as six or "pytest<8"`);
  const lines = await lockWheels(toolchain, [...(await readRequirements(folderTree(tree))), ...packages]);
  // A fixed copy of the project among its dependencies would be tested in its place.
  const others = lines.filter((line) => nameOf(line) !== nameOf(release ?? ''));
  writeLock(target, others);
}

export async function lockBranchRequirements(
  { base, head, packages }: BranchLockRequest,
  toolchain: Toolchain,
): Promise<BranchLock> {
  const bad = packages.find((name) => !REQUIREMENT.test(name));
  if (bad) throw new InputError(`\`packages\`: ${bad} must be a requirement such as six or "pytest<8"`);
  const needed = [...(await readRequirements(base)), ...packages];
  const baseTools = await readTestRequirements(base);
  const knownNames = new Set(baseTools.map(nameOf));
  const newTools = (await readTestRequirements(head)).filter((tool) => !knownNames.has(nameOf(tool)));
  const tools = [...baseTools, ...newTools];
  // The note's name is in the key, since a lock without one may have lost its tools to a network fault.
  const folder = await cachedFolder(
    'locks',
    contentKey(['pypi', needed, tools, NOTE, toolchain.versions]),
    async (target) => {
      const { lines, note } = await lockWithTools(toolchain, needed, tools);
      writeLock(target, lines);
      writeFileSync(join(target, NOTE), note);
    },
  );
  return { folder, note: readFileSync(join(folder, NOTE), 'utf8') };
}

function writeLock(folder: string, lines: readonly string[]): void {
  writeFileSync(join(folder, 'requirements.txt'), lines.map((line) => `${line}\n`).join(''));
}

/** Old pins of test tools often have no wheel for today's Python, or rule out the pytest that we need. */
async function lockWithTools(
  toolchain: Toolchain,
  needed: readonly string[],
  tools: readonly string[],
): Promise<{ lines: string[]; note: string }> {
  const lock = async (chosen: readonly string[], note: string) => ({
    lines: await lockWheels(toolchain, [...needed, ...chosen, 'pytest>=7']),
    note,
  });
  const orElse = (chosen: readonly string[], note: string) => (error: unknown) => {
    // pip says the same of a package that does not exist and of an index that is down, but retries only the second.
    const text = messageOf(error);
    if (!/No matching distribution|ResolutionImpossible/.test(text) || /Retrying|HTTP error/.test(text)) throw error;
    return lock(chosen, `${note}: ${tools.join(', ')}.`);
  };
  return lock(tools, '')
    .catch(orElse(tools.map(nameOf), 'These test tools were taken at any version, since no wheels fit their pins'))
    .catch(orElse([], 'These test tools were left out, since no wheels fit them all'));
}
