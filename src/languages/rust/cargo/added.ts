import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { FileChange, FileTree } from '../../../lib/diff/changes.js';
import { changedTree } from '../../../lib/diff/folder-tree.js';
import { nodeAt, parseToml } from '../../../lib/documents.js';
import { unlessGone } from '../../../lib/files.js';
import { distinct } from '../../../lib/groups.js';
import type { Edit } from '../../../platform/sandbox/edits.js';
import {
  foreignPackage,
  isNewBelowRoot,
  isSideProject,
  joinPackages,
  NO_PACKAGES,
  newAmong,
  ownPackage,
  parseIn,
  requireFewAdditions,
  requireReadable,
  unlessUnavailable,
} from '../../additions.js';
import type { AdditionContext, Packages } from '../../package-manager.js';
import { isLocked, LOCK_FILE, type Need, type Release, readNeeds, type WorkspaceNeeds } from './declarations.js';
import { CRATES, OFFLINE, SETTINGS, SETTINGS_FILE } from './home.js';
import { vendorCrates } from './vendor.js';
import { findWorkspaceRoot, MANIFEST } from './workspace.js';

interface EditedWorkspace {
  manifest: string;
  before: WorkspaceNeeds;
  after: WorkspaceNeeds;
  added: Need[];
  relocked: Release[];
}

export async function addedCrates(changes: readonly FileChange[], { base }: AdditionContext): Promise<string[]> {
  return readEdited(changes, base).flatMap(({ added, relocked }) => [
    ...added.map(({ name, requirement }) => `${name}@${requirement}`),
    ...relocked.map(({ name, version }) => `${name}@=${version}`),
  ]);
}

export async function fetchAddedCrates(changes: readonly FileChange[], context: AdditionContext): Promise<Packages> {
  for (const path of [MANIFEST, LOCK_FILE]) requireReadable(changes, path, parseToml);
  const edited = readEdited(changes, context.base);
  requireFewAdditions(edited.flatMap(({ added }) => added));
  const fetched: (Packages | undefined)[] = [];
  for (const workspace of edited) {
    const supplying = supply(workspace, context);
    fetched.push(await (isNewBelowRoot(workspace.manifest, context.base) ? unlessUnavailable(supplying) : supplying));
  }
  return joinPackages(fetched);
}

async function supply(workspace: EditedWorkspace, context: AdditionContext): Promise<Packages> {
  requireFromRegistry(workspace);
  refuseOwnReleases(workspace);
  if (!(await lacksCrates(workspace))) return NO_PACKAGES;
  const crates = await fetchFor(workspace.after, context);
  if (context.base.read(SETTINGS_FILE)) return crates;
  // Nothing was vendored for the case, as in an image.
  const settings: Edit = { kind: 'write', path: SETTINGS_FILE, mode: 'file', content: Buffer.from(SETTINGS) };
  return { ...crates, edits: [...crates.edits, settings], env: OFFLINE };
}

function readEdited(changes: readonly FileChange[], base: FileTree): EditedWorkspace[] {
  const patched = changedTree(base, changes);
  const files = changes.filter(({ path }) => [MANIFEST, LOCK_FILE].includes(posix.basename(path)));
  const roots = distinct(files.map(({ path }) => findWorkspaceRoot(patched, posix.dirname(path))));
  return roots
    .filter((dir) => !isSideProject(posix.join(dir, MANIFEST)))
    .map((dir) => {
      const before = readNeeds(base, dir);
      const after = readNeeds(patched, dir);
      const relocked = newAmong(after.locked, before.locked);
      return {
        manifest: posix.join(dir, MANIFEST),
        before,
        after,
        added: newAmong(after.needs, before.needs),
        relocked,
      };
    });
}

function requireFromRegistry({ before, added }: EditedWorkspace): void {
  for (const { name, origin } of added) {
    const isKnown = before.needs.some((known) => known.name === name && known.origin === origin);
    if (origin !== undefined && !isKnown) throw foreignPackage(`${name} from ${origin}`);
  }
}

/** Also one that the project has already for another use, as when its tests compare it with a release. */
function refuseOwnReleases({ before, after }: EditedWorkspace): void {
  const asked = newAmong(after.declarations, before.declarations).map(({ need }) => need.name);
  const own = asked.find((name) => before.own.includes(name));
  if (own) throw ownPackage(own);
}

async function lacksCrates({ before, added, relocked }: EditedWorkspace): Promise<boolean> {
  const areLocked = await Promise.all(added.map((need) => isLocked(need, before.locked, before.needs)));
  return relocked.length > 0 || areLocked.includes(false);
}

/** All of the workspace's needs are resolved together, so that the offline build finds what it then chooses. */
async function fetchFor({ needs, locked }: WorkspaceNeeds, context: AdditionContext): Promise<Packages> {
  const [rustVersion] = /\d+\.\d+\.\d+/.exec(await context.ask('rustc --version')) ?? [];
  const released = newAmong(needs, []).filter(({ origin }) => origin === undefined);
  const folder = await vendorCrates(context.toolchain, { needs: released, locked, rustVersion });
  const vendored = listVendored(context);
  const crates = readdirSync(folder).filter((name) => !vendored.includes(name));
  return {
    edits: crates.map((name) => ({ kind: 'copy-folder', path: `${CRATES}/${name}`, from: join(folder, name) })),
    digests: crates,
  };
}

/** The case's own, as `NAME-VERSION`. */
function listVendored({ base, folder }: AdditionContext): string[] {
  return (unlessGone(() => readdirSync(join(folder, CRATES))) ?? []).map((entry) => {
    const { name, version } = nodeAt(parseIn(base, `${CRATES}/${entry}/${MANIFEST}`, parseToml), 'package');
    return `${name}-${version}`;
  });
}
