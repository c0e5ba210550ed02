import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FileChange } from '../../../candidates/changes.js';
import { folderTree } from '../../../candidates/folder-tree.js';
import { mustRunOnHost } from '../../../sandbox/host.js';
import { PROJECT } from '../../../sandbox/walls.js';
import { cachedFolder } from '../../../support/cache.js';
import { InputError } from '../../../support/errors.js';
import { keyOf } from '../../../support/hash.js';
import { DEPENDENCIES, type Ecosystem, UnavailablePackage } from '../ecosystem.js';
import { installByName, installWheels, lockWheels } from './pip.js';
import { releases } from './releases.js';
import { declaredIn, MANIFESTS, nameOf, REQUIREMENT, requirementsOf } from './requirements.js';

const LOCKED = `${DEPENDENCIES}/python`;
const ADDED = `${DEPENDENCIES}/python-added`;
const MAX_ADDED = 25;

export const pypi: Ecosystem = {
  languages: ['python'],
  releases,
  dependencies: {
    description: 'A folder with requirements.txt: exact versions of wheels, with their hashes.',
    lockFiles: ['requirements.txt'],
    install: ({ manifests, tree }) => installWheels(join(manifests, 'requirements.txt'), join(tree, LOCKED)),
    async lock({ tree, release, packages, target }) {
      const bad = packages.find((name) => !REQUIREMENT.test(name));
      if (bad) throw new InputError(`${bad} must be a requirement such as six or "pytest<8"`);
      const lines = await lockWheels([...requirementsOf(folderTree(tree)), ...packages]);
      // A fixed copy of the project among its dependencies would be tested in its place.
      const others = lines.filter((line) => nameOf(line) !== nameOf(release ?? ''));
      writeFileSync(join(target, 'requirements.txt'), others.map((line) => `${line}\n`).join(''));
    },
  },
  additions: {
    addedBy: (changes) => addedRequirements(changes).map(nameOf),
    async fetch(changes) {
      const added = addedRequirements(changes);
      if (added.length === 0) return { edits: [], digests: [] };
      if (added.length > MAX_ADDED)
        throw new UnavailablePackage(`the patch adds ${added.length} dependencies; the limit is ${MAX_ADDED}`);
      const home = await cachedFolder('packages', keyOf(['pypi', added]), async (folder) => {
        await installByName(added, join(folder, 'site'));
        await mustRunOnHost('sandbox-failed', 'chmod', ['-R', 'a+rX', join(folder, 'site')]);
      });
      const from = join(home, 'site');
      return {
        edits: [{ kind: 'copy-folder', path: ADDED, from }],
        digests: readdirSync(from).filter((name) => name.endsWith('.dist-info')),
      };
    },
  },
  environment: () => ({ PYTHONPATH: [LOCKED, 'src', '.', ADDED].map((folder) => join(PROJECT, folder)).join(':') }),
  protects: {
    runner: ['src/{pytest,_pytest,unittest,pluggy,doctest}{.py,/**}', 'src/*.{dist-info,egg-info}/entry_points.txt'],
  },
};

function addedRequirements(changes: readonly FileChange[]): string[] {
  return changes
    .filter(({ path }) => MANIFESTS.includes(path))
    .flatMap(({ path, before, after }) => {
      const known = declaredIn(path, before).map(nameOf);
      return declaredIn(path, after).filter((requirement) => !known.includes(nameOf(requirement)));
    });
}
