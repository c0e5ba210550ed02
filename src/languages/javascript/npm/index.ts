import { join } from 'node:path';
import { removeTree } from '../../../lib/files.js';
import { unpack } from '../../../platform/fetch/archive.js';
import type { Ecosystem } from '../../package-manager.js';
import { dependenciesAddedBy, resolveDependencies } from './added.js';
import { downloadRelease, installLocked } from './client.js';
import { lockPackages } from './lock.js';

export const npm: Ecosystem = {
  languages: ['javascript', 'typescript'],
  registry: {
    spelling: /^(@[\w~][\w.~-]*\/)?[\w~][\w.~-]*@\d+\.\d+\.\d+([-+][\w.+-]+)?$/,
    hint: 'a name and an exact version, such as minimist@1.2.5',
    pin: 'integrity',
    needsPin: false,
    async fetch(release, pin, folder) {
      const integrity = await downloadRelease(release, pin, join(folder, 'archive'));
      await unpack(join(folder, 'archive'), join(folder, 'tree'));
      return integrity;
    },
  },
  dependencies: {
    description: 'A folder with package.json and package-lock.json, installed with no scripts.',
    lockFiles: ['package.json', 'package-lock.json'],
    async install({ manifests, tree, workFolder }) {
      await removeTree(join(tree, 'node_modules'));
      await installLocked(manifests, workFolder, join(tree, 'node_modules'));
    },
    lock: lockPackages,
  },
  additions: {
    addedBy: (changes) => dependenciesAddedBy(changes).map(({ name }) => name),
    fetch: (changes, { base }) => resolveDependencies(changes, base),
  },
};
