import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FileChange, FileTree } from '../../../lib/diff/changes.js';
import { unlessGone, walk } from '../../../lib/files.js';
import { listZip } from '../../../platform/fetch/zip.js';
import type { Edit } from '../../../platform/sandbox/edits.js';
import { PROJECT } from '../../../platform/sandbox/environment.js';
import { type AdditionContext, BUILD_CACHE, type Packages } from '../../package-manager.js';
import { findDeclaredOnlyIn } from '../classes.js';
import { hideClasses, readJarsIn } from '../jars.js';
import { coordinatesAt } from './client.js';
import { REPOSITORY } from './install.js';
import { JARS, jarName } from './registry.js';
import type { FetchedArtifacts } from './resolve.js';

/** Where the `writable` folders of an image are. */
const IMAGE_FOLDERS = `${BUILD_CACHE}/image`;

/** The project's local repository. That of an image is in the project only if the case has made it writable. */
export function findRepository({ isImage, folder, base }: AdditionContext): string | undefined {
  if (!isImage) return REPOSITORY;
  const writable = unlessGone(() => readdirSync(join(folder, IMAGE_FOLDERS))) ?? [];
  const places = writable.flatMap((name) =>
    ['', '/repository', '/.m2/repository'].map((below) => `${IMAGE_FOLDERS}/${name}${below}`),
  );
  return places.find((place) => base.read(`${place}/org/apache/maven`) === 'directory');
}

/** Adds the artifacts to the repository that Maven reads offline. */
export function placeInRepository({ repository, chosen }: FetchedArtifacts, context: AdditionContext): Packages {
  const path = findRepository(context);
  const digests = listJars(chosen);
  const edits: Edit[] = [{ kind: 'copy-folder', path: path ?? REPOSITORY, from: repository, merges: true }];
  if (path !== undefined) return { edits, digests };
  const options = `${context.toolchain.env.MAVEN_OPTS ?? ''} -Dmaven.repo.local.tail=${PROJECT}/${REPOSITORY}`;
  const names = digests.map((jar) => coordinatesAt(jar).split(':', 2).join(':'));
  const lack = {
    description: "new artifacts, which a Maven before 3.9 finds only if the image's repository is `writable`",
    explains: (log: string) => log.includes('in offline mode') && names.some((name) => log.includes(name)),
  };
  return { edits, digests, env: { MAVEN_OPTS: options.trim() }, lacking: [lack] };
}

/** Follows `placeInRepository`. A release of the project under another name would supply a class that the patch removes. */
export async function hideRemovedClasses(
  { chosen }: FetchedArtifacts,
  changes: readonly FileChange[],
  context: AdditionContext,
): Promise<Edit[]> {
  const removed = await findDeclaredOnlyIn('before', changes);
  if (removed.length === 0) return [];
  const jars = await readJarsIn(chosen, findRepository(context) ?? REPOSITORY);
  const { edits } = await hideClasses(jars, (name) => removed.includes(name));
  return edits;
}

/** For a case that compiles against locked jars. Only those that `isAsked` replace one of the case's. */
export async function placeOnClassPath(
  { chosen }: FetchedArtifacts,
  isAsked: (name: string) => boolean,
  { folder, base }: AdditionContext,
): Promise<Edit[]> {
  const locked = readdirSync(join(folder, JARS));
  const jars = await withoutOwnClasses(chosen, base);
  return jars.flatMap((jar): Edit[] => {
    const coordinates = coordinatesAt(jar);
    const name = coordinates.split(':', 2).join(':');
    const prefix = `${name.replace(':', '_')}_`;
    const others = locked.filter((file) => file.startsWith(prefix) && /^\d/.test(file.slice(prefix.length)));
    if (locked.includes(jarName(coordinates)) || (others.length > 0 && !isAsked(name))) return [];
    return [
      ...others.map((file): Edit => ({ kind: 'remove', path: `${JARS}/${file}` })),
      {
        kind: 'write',
        path: `${JARS}/${jarName(coordinates)}`,
        mode: 'file',
        content: readFileSync(join(chosen, jar)),
      },
    ];
  });
}

/** Jars go first on the class path, so one with the project's own classes would be graded in place of the patch. */
async function withoutOwnClasses(folder: string, base: FileTree): Promise<string[]> {
  const sources = base.paths().filter((path) => path.endsWith('.java'));
  const endings = new Set(
    sources.flatMap((path) => path.split('/').map((_part, index, parts) => parts.slice(index).join('/'))),
  );
  const isOwn = (entry: string): boolean => entry.includes('/') && endings.has(entry.replace(/\.class$/, '.java'));
  const jars: string[] = [];
  for (const jar of listJars(folder)) {
    if (!(await listZip(join(folder, jar))).some(isOwn)) jars.push(jar);
  }
  return jars;
}

function listJars(folder: string): string[] {
  return [...walk(folder)].map(({ path }) => path).filter((path) => path.endsWith('.jar'));
}
