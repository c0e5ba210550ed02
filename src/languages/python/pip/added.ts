import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { FileChange, FileTree } from '../../../lib/diff/changes.js';
import { without } from '../../../lib/groups.js';
import { contentKey } from '../../../lib/hash.js';
import { cachedFolder } from '../../../platform/host/cache.js';
import { mustRunOnHost } from '../../../platform/host/programs.js';
import { requireFewAdditions } from '../../addition-limit.js';
import { readDeclarations, requireReadableManifests } from '../../manifest-reader.js';
import { type AdditionContext, DEPENDENCIES, type Packages } from '../../package-manager.js';
import { installByName, meetsRequirements } from './pip.js';
import { LOCKED_WHEELS } from './registry.js';
import { nameOf, runtimeReader } from './requirements.js';

export const ADDED_WHEELS = `${DEPENDENCIES}/python-added`;

/** Those that are new, or ask for other versions. */
export function addedRequirements(changes: readonly FileChange[]): string[] {
  const essence = (requirement: string): string => requirement.toLowerCase().replace(/\s/g, '');
  return changes
    .filter(({ path }) => runtimeReader.paths.test(path))
    .flatMap(({ path, before, after }) => {
      const known = new Set(readDeclarations(runtimeReader, path, before).map(essence));
      return readDeclarations(runtimeReader, path, after).filter((requirement) => !known.has(essence(requirement)));
    });
}

export async function fetchAddedWheels(changes: readonly FileChange[], context: AdditionContext): Promise<Packages> {
  requireReadableManifests(runtimeReader, changes);
  const asked = addedRequirements(changes);
  requireFewAdditions(asked);
  if (asked.length === 0) return { edits: [], digests: [] };
  const { added, outdated } = await compareWithLocked(asked, context);
  if (added.length === 0) return { edits: [], digests: [], outdated };
  const home = await cachedFolder('packages', contentKey(['pypi', added]), async (folder) => {
    // pip makes no folder when a marker rules out every requirement.
    mkdirSync(join(folder, 'site'));
    await installByName(context.toolchain, added, join(folder, 'site'));
    await mustRunOnHost('sandbox-failed', 'chmod', ['-R', 'a+rX', join(folder, 'site')]);
  });
  const from = join(home, 'site');
  return {
    edits: [{ kind: 'copy-folder', path: ADDED_WHEELS, from }],
    digests: readdirSync(from).filter((name) => name.endsWith('.dist-info')),
    outdated,
  };
}

/** What is left to fetch. The case's own packages come first on the path, since the test runner is among them. */
async function compareWithLocked(
  requirements: readonly string[],
  { base, toolchain }: AdditionContext,
): Promise<{ added: string[]; outdated: string[] }> {
  const locked = readLockedVersions(base);
  const pairs = requirements.flatMap((requirement): [string, string][] => {
    const version = locked.get(nameOf(requirement));
    return version === undefined ? [] : [[requirement, version]];
  });
  const isMet = await meetsRequirements(toolchain, pairs);
  const outdated = pairs.flatMap(([requirement], index) => (isMet[index] ? [] : requirement));
  // An extra brings packages of its own.
  const isNew = (requirement: string): boolean => !locked.has(nameOf(requirement)) || requirement.includes('[');
  return { added: without(requirements, outdated).filter(isNew), outdated };
}

function readLockedVersions(base: FileTree): Map<string, string> {
  const versions = new Map<string, string>();
  for (const path of base.paths()) {
    const [, folder, name = '', version = ''] = /^(.*)\/([^/]+)-([^/-]+)\.dist-info\/METADATA$/.exec(path) ?? [];
    if (folder === LOCKED_WHEELS) versions.set(nameOf(name), version);
  }
  return versions;
}
