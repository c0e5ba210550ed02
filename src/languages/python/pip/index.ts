import { join } from 'node:path';
import { PROJECT } from '../../../platform/sandbox/environment.js';
import { hasAnyFile, type PackageManager } from '../../package-manager.js';
import { fetchAddedWheels } from './added.js';
import { addedDeclarations, MANIFESTS } from './declarations.js';
import { lockBranchRequirements, lockRequirements } from './lock.js';
import { ADDED_WHEELS } from './placement.js';
import { LOCKED_WHEELS } from './registry.js';
import { nameOf } from './requirement.js';

export const pip: PackageManager = {
  name: 'pip',
  registry: 'pypi',
  manifests: MANIFESTS,
  env: { PYTHONPATH: [LOCKED_WHEELS, 'src', '.', ADDED_WHEELS].map((folder) => join(PROJECT, folder)).join(':') },
  buildCaches: [],
  detect: (project) => hasAnyFile(project, MANIFESTS),
  lock: lockRequirements,
  dateVariable: 'PIP_UPLOADED_PRIOR_TO',
  lockBranch: lockBranchRequirements,
  addedBy: async (changes, { base }) => (await addedDeclarations(changes, base)).map(({ text }) => nameOf(text)),
  fetchAdded: fetchAddedWheels,
};
