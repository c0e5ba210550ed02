import { posix } from 'node:path';
import type { FileChange } from '../../../lib/diff/changes.js';
import { isWithin } from '../../../lib/files.js';
import { PROJECT } from '../../../platform/sandbox/environment.js';
import type { Cover } from '../../../platform/sandbox/step.js';
import { type Hidden, removal, type TestedProject } from '../../isolation.js';
import { findPublishedName, type OwnModule, topModuleOf } from './modules.js';
import { findModuleFolders, isSite, type ModuleFolder, moduleOf } from './search-path.js';

/** What comes with Python itself. Old releases use it without declaring it. */
const OF_THE_TOOLCHAIN = /^(pip|setuptools|pkg_resources|_distutils_hack|distutils-precedence\.pth)(-.*-info)?$/;

/** Hides every other module with the name of one of the project's, and the machine's packages if the case has a lock. */
export async function hideCopies(
  project: TestedProject,
  own: readonly OwnModule[],
  changes: readonly FileChange[],
): Promise<Hidden> {
  const folders = await findModuleFolders(project);
  const published = findPublishedName(project.base);
  const released = published ? [published, ...folders.flatMap((folder) => modulesOfRelease(folder, published))] : [];
  const names = [...own.map(({ name }) => name), ...released];
  // A script of the project may only happen to have a standard module's name, and Python may need that module.
  const changed = [...project.fixed, ...changes.map(({ path }) => path)];
  const underTest = own.filter(({ place }) => changed.some((path) => isWithin(place, path))).map(({ name }) => name);
  const copiesIn = (folder: ModuleFolder): string[] =>
    findEntries(folder, folder.kind === 'standard' ? underTest : names);

  const keepsToLock = project.locked.includes('pypi') && !project.systemRoot && !leansOnHost(project, folders, names);
  const coversOf = (folder: ModuleFolder): Cover[] => {
    const copies = copiesIn(folder);
    if (!keepsToLock || !isSite(folder.path)) return copies.map((entry) => ({ path: posix.join(folder.path, entry) }));
    const except = folder.list().filter((entry) => OF_THE_TOOLCHAIN.test(entry) && !copies.includes(entry));
    return [{ path: folder.path, except }];
  };
  const removalsFrom = (folder: ModuleFolder) =>
    copiesIn(folder).map((entry) => removal(posix.relative(PROJECT, posix.join(folder.path, entry))));
  return {
    edits: folders.filter(({ kind }) => kind === 'installed').flatMap(removalsFrom),
    covers: folders.filter(({ kind }) => kind !== 'installed').flatMap(coversOf),
  };
}

/** What an installed release of the project consists of, wherever the project keeps those modules. */
function modulesOfRelease(folder: ModuleFolder, published: string): string[] {
  const isItsMetadata = (entry: string): boolean =>
    entry.endsWith('.dist-info') && entry.toLowerCase().split('-')[0]?.replaceAll('.', '_') === published;
  const records = folder
    .list()
    .filter(isItsMetadata)
    .map((entry) => folder.textOf(`${entry}/RECORD`));
  const files = new Set(records.join('\n').match(/^\w[\w/]*\.py(?=,)/gm));
  const modules = [...files].map((path) => topModuleOf(path, (parent) => files.has(`${parent}/__init__.py`)));
  return [...new Set(modules)].map((module) => module.replace(/\.py$/, ''));
}

function findEntries(folder: ModuleFolder, names: readonly string[]): string[] {
  const top = folder.list();
  const present = new Set(top.map(moduleOf));
  const found = names
    .filter((name) => present.has(name.split('/')[0]))
    .flatMap((name) => {
      const { dir, base } = posix.parse(name);
      const entries = dir === '' ? top : folder.list(dir);
      return entries.filter((entry) => moduleOf(entry) === base).map((entry) => posix.join(dir, entry));
    });
  return [...new Set(found)];
}

/** Whether the checks run a tool, such as pytest, that the machine has and the lock lacks. */
function leansOnHost(project: TestedProject, folders: readonly ModuleFolder[], own: readonly string[]): boolean {
  const scripts = [...project.commands, ...project.tests().values()];
  const started = project.commands.flatMap((command) => command.match(/(?<=\s-m\s*)\w+/g) ?? []);
  const tools = scripts.some((text) => /\bpy\.?test\b/.test(text)) ? ['pytest', ...started] : started;
  const has = (kind: ModuleFolder['kind'], tool: string): boolean =>
    folders.some((folder) => folder.kind === kind && findEntries(folder, [tool]).length > 0);
  return tools.some((tool) => !own.includes(tool) && has('site', tool) && !has('installed', tool));
}
