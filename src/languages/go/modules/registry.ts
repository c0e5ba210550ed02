import { join } from 'node:path';
import { newestBelow, previousPatch } from '../../../lib/versions.js';
import type { Registry } from '../../registry.js';
import { downloadModule, listVersions } from './client.js';

export const goRegistry: Registry = {
  // Tagged releases only: a pseudo-version would have the proxy fetch any repository's commit.
  spelling: /^[a-z0-9][\w.~-]*\.[a-z]+(\/[\w.~-]+)*@v\d+\.\d+\.\d+(?!.*\d{14}-[0-9a-f]{12})([-+][\w.+-]+)?$/,
  hint: 'a module and a tagged version, such as golang.org/x/text@v0.3.7',
  pin: 'sum',
  needsPin: true,
  fetch: (release, pin, folder, clients) => downloadModule(clients, release, pin, join(folder, 'tree')),
  // A proxy may serve versions that it does not list.
  findVersionBefore: async (name, version, clients) =>
    previousPatch(version) ?? newestBelow(await listVersions(clients, name), version),
};
