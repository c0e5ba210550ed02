import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FileChange, FileTree } from '../../../lib/diff/changes.js';
import { folderTree } from '../../../lib/diff/folder-tree.js';
import { InputError } from '../../../lib/errors.js';
import { without } from '../../../lib/groups.js';
import { contentKey } from '../../../lib/hash.js';
import { cachedFolder } from '../../../platform/host/cache.js';
import { mustRunOnHost } from '../../../platform/host/programs.js';
import { PROJECT } from '../../../platform/sandbox/environment.js';
import { requireFewAdditions } from '../../addition-limit.js';
import { DEPENDENCIES, type Ecosystem } from '../../package-manager.js';
import { installByName, installWheels, lockWheels, meetsRequirements } from './pip.js';
import { releases } from './releases.js';
import { declaredIn, MANIFESTS, nameOf, REQUIREMENT, readRequirements } from './requirements.js';

const LOCKED = `${DEPENDENCIES}/python`;
const ADDED = `${DEPENDENCIES}/python-added`;

export const pypi: Ecosystem = {
  languages: ['python'],
  registry: releases,
  dependencies: {
    description: 'A folder with requirements.txt: exact versions of wheels, with their hashes.',
    lockFiles: ['requirements.txt'],
    install: ({ manifests, tree }) => installWheels(join(manifests, 'requirements.txt'), join(tree, LOCKED)),
    async lock({ tree, release, packages, target }) {
      const bad = packages.find((name) => !REQUIREMENT.test(name));
      if (bad) throw new InputError(`${bad} must be a requirement such as six or "pytest<8"`);
      const lines = await lockWheels([...readRequirements(folderTree(tree)), ...packages]);
      // A fixed copy of the project among its dependencies would be tested in its place.
      const others = lines.filter((line) => nameOf(line) !== nameOf(release ?? ''));
      writeFileSync(join(target, 'requirements.txt'), others.map((line) => `${line}\n`).join(''));
    },
  },
  additions: {
    addedBy: (changes) => addedRequirements(changes).map(nameOf),
    async fetch(changes, { base }) {
      const asked = addedRequirements(changes);
      requireFewAdditions(asked);
      if (asked.length === 0) return { edits: [], digests: [] };
      const { added, outdated } = await beyondLocked(asked, base);
      if (added.length === 0) return { edits: [], digests: [], outdated };
      const home = await cachedFolder('packages', contentKey(['pypi', added]), async (folder) => {
        // pip makes no folder when a marker rules out every requirement.
        mkdirSync(join(folder, 'site'));
        await installByName(added, join(folder, 'site'));
        await mustRunOnHost('sandbox-failed', 'chmod', ['-R', 'a+rX', join(folder, 'site')]);
      });
      const from = join(home, 'site');
      return {
        edits: [{ kind: 'copy-folder', path: ADDED, from }],
        digests: readdirSync(from).filter((name) => name.endsWith('.dist-info')),
        outdated,
      };
    },
  },
  environment: () => ({ PYTHONPATH: [LOCKED, 'src', '.', ADDED].map((folder) => join(PROJECT, folder)).join(':') }),
  protects: {
    runner: ['src/{pytest,_pytest,unittest,pluggy,doctest}{.py,/**}', 'src/*.{dist-info,egg-info}/entry_points.txt'],
  },
};

/** Those that are new, or ask for other versions. */
function addedRequirements(changes: readonly FileChange[]): string[] {
  const essence = (requirement: string): string => requirement.toLowerCase().replace(/\s/g, '');
  return changes
    .filter(({ path }) => MANIFESTS.includes(path))
    .flatMap(({ path, before, after }) => {
      const known = new Set(declaredIn(path, before).map(essence));
      return declaredIn(path, after).filter((requirement) => !known.has(essence(requirement)));
    });
}

/** What is left to fetch. The case's own packages come first on the path, since the test runner is among them. */
async function beyondLocked(
  requirements: readonly string[],
  base: FileTree,
): Promise<{ added: string[]; outdated: string[] }> {
  const locked = new Map(
    base.paths().flatMap((path) => {
      const [, folder, name = '', version = ''] = /^(.*)\/([^/]+)-([^/-]+)\.dist-info\/METADATA$/.exec(path) ?? [];
      return folder === LOCKED ? [[nameOf(name), version] as const] : [];
    }),
  );
  const pairs = requirements.flatMap((requirement): [string, string][] => {
    const version = locked.get(nameOf(requirement));
    return version === undefined ? [] : [[requirement, version]];
  });
  const isMet = await meetsRequirements(pairs);
  const outdated = pairs.flatMap(([requirement], index) => (isMet[index] ? [] : requirement));
  // An extra brings packages of its own.
  const isNew = (requirement: string): boolean => !locked.has(nameOf(requirement)) || requirement.includes('[');
  return { added: without(requirements, outdated).filter(isNew), outdated };
}
