import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { unpack } from '../../../platform/fetch/archive.js';
import type { Registry } from '../../registry.js';
import { downloadCrate, findVersionBefore } from './client.js';

export const crateRegistry: Registry = {
  spelling: /^[a-zA-Z][\w-]*@\d+\.\d+\.\d+([-+][\w.+-]+)?$/,
  hint: 'a name and an exact version, such as smallvec@1.6.0',
  pin: 'sha256',
  needsPin: true,
  async fetch(release, pin, folder, clients) {
    const [name = '', version = ''] = release.split('@');
    const { file, checksum } = await downloadCrate(clients, { name, version, checksum: pin });
    copyFileSync(file, join(folder, 'archive'));
    await unpack(join(folder, 'archive'), join(folder, 'tree'));
    return checksum;
  },
  findVersionBefore,
  locks: {
    description: 'A folder with Cargo.lock, for a project that ships none.',
    files: ['Cargo.lock'],
    async install(lockFolder, { tree }) {
      rmSync(join(tree, 'Cargo.lock'), { force: true });
      copyFileSync(join(lockFolder, 'Cargo.lock'), join(tree, 'Cargo.lock'));
    },
  },
};
