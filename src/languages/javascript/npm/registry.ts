import { join } from 'node:path';
import { removeTree } from '../../../lib/files.js';
import { newestBelow } from '../../../lib/versions.js';
import { unpack } from '../../../platform/fetch/archive.js';
import type { Registry } from '../../registry.js';
import { downloadRelease, installLocked, listVersions } from './client.js';

export const npmRegistry: Registry = {
  spelling: /^(@[\w~][\w.~-]*\/)?[\w~][\w.~-]*@\d+\.\d+\.\d+([-+][\w.+-]+)?$/,
  hint: 'a name and an exact version, such as minimist@1.2.5',
  pin: 'integrity',
  needsPin: false,
  async fetch(release, pin, folder, clients) {
    const integrity = await downloadRelease(clients, release, pin, join(folder, 'archive'));
    await unpack(join(folder, 'archive'), join(folder, 'tree'));
    return integrity;
  },
  findVersionBefore: async (name, version, clients) => newestBelow(await listVersions(clients, name), version),
  locks: {
    description: 'A folder with package.json and package-lock.json, installed with no scripts.',
    files: ['package.json', 'package-lock.json'],
    isPortable: true,
    async install(lockFolder, { tree, workFolder, toolchain }) {
      await removeTree(join(tree, 'node_modules'));
      await installLocked(toolchain, lockFolder, workFolder, join(tree, 'node_modules'));
    },
  },
};
