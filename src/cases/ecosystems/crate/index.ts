import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { unpack } from '../../sources/archive.js';
import type { Ecosystem } from '../ecosystem.js';
import { downloadCrate } from './client.js';

export const crate: Ecosystem = {
  languages: ['rust'],
  releases: {
    spelling: /^[a-zA-Z][\w-]*@\d+\.\d+\.\d+([-+][\w.+-]+)?$/,
    hint: 'a name and an exact version, such as smallvec@1.6.0',
    pin: 'sha256',
    needsPin: true,
    async fetch(release, pin, folder) {
      const [name = '', version = ''] = release.split('@');
      const { file, checksum } = await downloadCrate({ name, version, checksum: pin });
      copyFileSync(file, join(folder, 'archive'));
      await unpack(join(folder, 'archive'), join(folder, 'tree'));
      return checksum;
    },
  },
};
