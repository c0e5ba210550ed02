import { posix } from 'node:path';
import type { FileChange } from '../../../lib/diff/changes.js';
import { fileIn } from '../../../lib/diff/folder-tree.js';
import { PROJECT } from '../../../platform/sandbox/environment.js';
import {
  isNewBelowRoot,
  isSideProject,
  joinPackages,
  NO_PACKAGES,
  newAmong,
  ownPackage,
  requireFewAdditions,
  unlessUnavailable,
} from '../../additions.js';
import {
  type AdditionContext,
  BUILD_CACHE,
  DEPENDENCIES,
  type Packages,
  UnavailablePackage,
} from '../../package-manager.js';
import { fetchAsProxy } from './client.js';
import { type GoMod, type Requirement, readGoMod, writeGoMod } from './go-mod.js';
import { createOwnModuleTest, findArchives } from './own-modules.js';

// Building Go runs none of the patch's code, so the modules need no protection from it.
export const MODULES = `${BUILD_CACHE}/go-modules`;
export const ADDED = `${DEPENDENCIES}/go-added`;

/** go.mod also lists all that a new module brings with it. */
const MAX_ADDED_MODULES = 200;

interface EditedModule {
  path: string;
  before: GoMod;
  after: GoMod;
  added: Requirement[];
  /** Whether a module of that name would be a release of the project. */
  isOwn(name: string): boolean;
}

export async function addedModules(changes: readonly FileChange[], context: AdditionContext): Promise<string[]> {
  const edited = await readEdited(changes, context);
  return edited.flatMap(({ added }) => added.map(({ module }) => `${module.Path}@${module.Version}`));
}

/** Each go.mod gets a proxy of its own, since each chooses its own versions. */
export async function fetchAddedModules(changes: readonly FileChange[], context: AdditionContext): Promise<Packages> {
  const edited = await readEdited(changes, context);
  for (const module of edited) requireUsable(module);
  const asking = edited.filter(({ added }) => added.length > 0);
  if (asking.length === 0) return NO_PACKAGES;
  requireFewAdditions(asking);
  const fetched: (Packages | undefined)[] = [];
  for (const [index, module] of asking.entries()) {
    const fetching = fetchFor(module, `${ADDED}/${index}`, context);
    fetched.push(await (isNewBelowRoot(module.path, context.base) ? unlessUnavailable(fetching) : fetching));
  }
  const proxies = asking.map((_module, index) => `file://${PROJECT}/${ADDED}/${index}`);
  const env = context.isImage ? await imageVariables(proxies, context) : { GOPROXY: proxies.join(',') };
  return { ...joinPackages(fetched), env };
}

async function fetchFor(module: EditedModule, path: string, context: AdditionContext): Promise<Packages> {
  const manifest = writeGoMod(chooseRequirements(module, context));
  const from = await fetchAsProxy(context.toolchain, manifest);
  // A new module may require a release of the project.
  const except = findArchives(from, module.isOwn);
  return { edits: [{ kind: 'copy-folder', path, from, except }], digests: [manifest] };
}

async function readEdited(changes: readonly FileChange[], context: AdditionContext): Promise<EditedModule[]> {
  const { toolchain, base } = context;
  const manifests = changes.filter(({ path }) => posix.basename(path) === 'go.mod' && !isSideProject(path));
  const edited: EditedModule[] = [];
  for (const change of manifests) {
    const before = await readGoMod(toolchain, change.before);
    const after = await readGoMod(toolchain, change.after);
    const added = newAmong(after.requirements, before.requirements);
    // A new module has no name to go by, and its proxy serves the others too.
    const isOwn = change.before
      ? createOwnModuleTest(base, posix.dirname(change.path), before)
      : createOwnModuleTest(base, '.', await readGoMod(toolchain, fileIn(base, 'go.mod')));
    edited.push({ path: change.path, before, after, added, isOwn });
  }
  return edited;
}

function requireUsable({ path, before, after, added, isOwn }: EditedModule): void {
  if (path === 'go.mod' && after.problem && !before.problem)
    throw new UnavailablePackage(`go.mod cannot be read: ${after.problem}`);
  requireFewAdditions(added, MAX_ADDED_MODULES);
  const own = added.map(({ module, replacement }) => (replacement ?? module).Path).find(isOwn);
  // A new module may be an agent's experiment on a release.
  if (own && before.name) throw ownPackage(own);
}

/** An image of a project with a vendor folder may hold no module at all. */
function chooseRequirements({ path, added, after }: EditedModule, { isImage, base }: AdditionContext): Requirement[] {
  const isVendored = base.read(posix.join(posix.dirname(path), 'vendor')) === 'directory';
  return isImage && isVendored ? after.requirements : added;
}

/** The image's own cache cannot be written to, so it serves as one more proxy. */
async function imageVariables(proxies: string[], { ask, toolchain }: AdditionContext): Promise<Record<string, string>> {
  const [cache, paths = ''] = (await ask('go env GOMODCACHE GOPATH')).split('\n');
  const own = cache || `${paths.split(':')[0]}/pkg/mod`;
  return {
    GOPROXY: [...proxies, `file://${own}/cache/download`].join(','),
    GOMODCACHE: `${PROJECT}/${MODULES}`,
    GOFLAGS: `${toolchain.env.GOFLAGS ?? ''} -mod=mod -modcacherw`.trim(),
    GOSUMDB: 'off',
  };
}
