import { hasAnyFile, type PackageManager } from '../../package-manager.js';
import { resolveDependencies } from './added.js';
import { dependenciesAddedBy } from './declarations.js';
import { lockBranchPackages, lockPackages } from './lock.js';

const MANIFESTS = ['package.json'];

export const npm: PackageManager = {
  name: 'npm',
  registry: 'npm',
  manifests: MANIFESTS,
  packageFolder: 'node_modules',
  env: {},
  buildCaches: [],
  detect: (project) => hasAnyFile(project, MANIFESTS),
  lock: lockPackages,
  dateVariable: 'npm_config_before',
  lockBranch: lockBranchPackages,
  addedBy: async (changes) => dependenciesAddedBy(changes).map(({ name }) => name),
  fetchAdded: resolveDependencies,
};
