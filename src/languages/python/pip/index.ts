import { join } from 'node:path';
import { PROJECT } from '../../../platform/sandbox/environment.js';
import { hasAnyFile, type PackageManager } from '../../package-manager.js';
import { ADDED_WHEELS, addedRequirements, fetchAddedWheels } from './added.js';
import { lockBranchRequirements, lockRequirements } from './lock.js';
import { LOCKED_WHEELS } from './registry.js';
import { MANIFESTS, nameOf } from './requirements.js';

export const pip: PackageManager = {
  name: 'pip',
  registry: 'pypi',
  manifests: MANIFESTS,
  env: { PYTHONPATH: [LOCKED_WHEELS, 'src', '.', ADDED_WHEELS].map((folder) => join(PROJECT, folder)).join(':') },
  buildCaches: [],
  detect: (project) => hasAnyFile(project, MANIFESTS),
  lock: lockRequirements,
  lockBranch: lockBranchRequirements,
  addedBy: (changes) => addedRequirements(changes).map(nameOf),
  fetchAdded: fetchAddedWheels,
};
