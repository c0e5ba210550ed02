import { readFileSync, realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import { lstatIfThere, unlessGone, walk } from '../../lib/files.js';
import { distinct } from '../../lib/groups.js';
import type { Edit } from '../../platform/sandbox/edits.js';
import type { Hidden, TestedProject } from '../isolation.js';
import { BUILD_CACHE } from '../package-manager.js';
import { JARS } from './maven/registry.js';

interface JarFile {
  /** In the project, or absolute for one of the system's. */
  path: string;
  onHost: string;
}

interface Jar extends JarFile {
  /** Its top-level classes, as `org/junit/Assert`. */
  classes: Set<string>;
}

const SYSTEM_JAR = /\/usr\/[\w./+-]+\.jar/g;

/** The locked jars and those that the commands name, or else all of Maven's repository. */
export async function readJars(project: TestedProject, place: 'class-path' | 'repository'): Promise<Jar[]> {
  const below = place === 'class-path' ? JARS : `${BUILD_CACHE}/maven`;
  const files = findJars(join(project.folder, below), below);
  if (place === 'class-path' && !project.systemRoot) {
    const named = project.commands.flatMap((command) => command.match(SYSTEM_JAR) ?? []);
    const real = distinct(named.flatMap((path) => unlessGone(() => realpathSync(path)) ?? []));
    files.push(...real.filter((path) => path.startsWith('/usr/')).map((path) => ({ path, onHost: path })));
  }
  return withClasses(files);
}

/** The jars in a folder of the host, which steps see at `below`. */
export function readJarsIn(folder: string, below: string): Promise<Jar[]> {
  return withClasses(findJars(folder, below));
}

function findJars(folder: string, below: string): JarFile[] {
  const entries = lstatIfThere(folder)?.isDirectory() ? [...walk(folder)] : [];
  return entries
    .filter(({ path, kind }) => kind.isFile() && path.endsWith('.jar'))
    .map(({ path }) => ({ path: `${below}/${path}`, onHost: join(folder, path) }));
}

async function withClasses(files: readonly JarFile[]): Promise<Jar[]> {
  if (files.length === 0) return [];
  const fflate = await import('fflate');
  return files.map((file) => ({ ...file, classes: listClasses(fflate, readFileSync(file.onHost)) }));
}

/** A file that is no archive has none. */
function listClasses({ unzipSync }: typeof import('fflate'), archive: Buffer): Set<string> {
  const classes = new Set<string>();
  const note = ({ name }: { name: string }): boolean => {
    if (name.endsWith('.class')) classes.add(classOf(name));
    return false;
  };
  try {
    unzipSync(archive, { filter: note });
  } catch {
    classes.clear();
  }
  return classes;
}

export async function hideClasses(
  jars: readonly Jar[],
  isHidden: (name: string) => boolean,
): Promise<Required<Omit<Hidden, 'env'>>> {
  const copies = jars.filter(({ classes }) => [...classes].some(isHidden));
  const edits: Edit[] = [];
  for (const jar of copies.filter(({ path }) => !posix.isAbsolute(path)))
    edits.push({ kind: 'write', path: jar.path, mode: 'file', content: await withoutClasses(jar, isHidden) });
  return { edits, covers: copies.filter(({ path }) => posix.isAbsolute(path)).map(({ path }) => ({ path })) };
}

async function withoutClasses({ onHost }: Jar, isHidden: (name: string) => boolean): Promise<Buffer> {
  const { unzipSync, zipSync } = await import('fflate');
  const filter = ({ name }: { name: string }): boolean => !name.endsWith('/') && !isHidden(classOf(name));
  return Buffer.from(zipSync(unzipSync(readFileSync(onHost), { filter }), { level: 0 }));
}

function classOf(entry: string): string {
  return entry.replace(/^META-INF\/versions\/\d+\//, '').replace(/(\$.*)?\.class$/, '');
}
