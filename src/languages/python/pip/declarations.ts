import { posix } from 'node:path';
import type { FileChange, FileTree } from '../../../lib/diff/changes.js';
import { changedTree, fileIn } from '../../../lib/diff/folder-tree.js';
import { type DocumentNode, parseToml } from '../../../lib/documents.js';
import { isNewBelowRoot, isSideProject, newAmong, parseIn, textOf, type Use } from '../../additions.js';
import { lockDeclarations, pipfileDeclarations, pyprojectDeclarations } from './pyproject.js';
import { type Declaration, isAddress, isForDevelopment, isRequirement } from './requirement.js';
import { includeFrom, readRequirementsFile } from './requirements-file.js';
import { setupCfgDeclarations } from './setup-cfg.js';
import { setupPyDeclarations } from './setup-py.js';

export const MANIFESTS = ['setup.py', 'setup.cfg', 'pyproject.toml', 'requirements.txt'];

export const LOCK_FILES = ['poetry.lock', 'uv.lock', 'pdm.lock'];
const REQUIREMENTS_FILE = /(^|\/)([^/]*(requirements|constraints)[^/]*|requirements\/[^/]+)\.(txt|in|pip)$/;

export async function readDeclarations(tree: FileTree, manifests: readonly string[]): Promise<Declaration[]> {
  const present = manifests.filter((path) => fileIn(tree, path));
  return (await Promise.all(present.map((path) => readManifest(tree, path)))).flat();
}

/** Those that are new, or ask for other versions, in any manifest of the project or in a file that one includes. */
export async function addedDeclarations(changes: readonly FileChange[], base: FileTree): Promise<Declaration[]> {
  if (changes.every(({ path }) => path.endsWith('.py') && !isManifest(path))) return [];
  const patched = changedTree(base, changes);
  const added: Declaration[] = [];
  for (const path of patched.paths().filter(isManifest)) {
    // A new lock file records what some install happened to get.
    if (LOCK_FILES.includes(posix.basename(path)) && !fileIn(base, path)) continue;
    const known = new Set((await readDeclarations(base, [path])).map(essenceOf));
    const declared = await readDeclarations(patched, [path]);
    const changed = declared.filter((one) => !known.has(essenceOf(one)));
    // If a manifest of the project includes the file, that one gives its entries their use.
    added.push(...(isNewBelowRoot(path, base) ? changed.flatMap(forDevelopment) : changed));
  }
  const fromOutside = added.filter(({ text }) => isRequirement(text) || isAddress(text));
  return newAmong(fromOutside, []);
}

function forDevelopment(declaration: Declaration): Declaration[] {
  return declaration.use === 'pin' ? [] : [{ ...declaration, use: 'development' }];
}

function essenceOf({ text, use }: Declaration): string {
  return `${use} ${text.toLowerCase().replace(/\s/g, '').replaceAll("'", '"')}`;
}

function isManifest(path: string): boolean {
  const isKnownName = [...MANIFESTS, ...LOCK_FILES, 'Pipfile'].includes(posix.basename(path));
  return (isKnownName || REQUIREMENTS_FILE.test(path)) && !isSideProject(path);
}

async function readManifest(tree: FileTree, path: string): Promise<Declaration[]> {
  const name = posix.basename(path);
  const include = includeFrom(tree, path);
  const toml = (): DocumentNode => parseIn(tree, path, parseToml) ?? {};
  if (name === 'pyproject.toml') return pyprojectDeclarations(toml(), include);
  if (name === 'Pipfile') return pipfileDeclarations(toml());
  if (LOCK_FILES.includes(name)) return lockDeclarations(toml());
  if (name === 'setup.cfg') return setupCfgDeclarations(textOf(fileIn(tree, path)), include);
  if (name === 'setup.py') return setupPyDeclarations(textOf(fileIn(tree, path)), include).catch(unlessTooDeep);
  return readRequirementsFile(tree, path, useOfFile(path));
}

/** A script can nest deeper than the stack. */
function unlessTooDeep(error: unknown): Declaration[] {
  if (error instanceof RangeError) return [];
  throw error;
}

function useOfFile(path: string): Use {
  const { name } = posix.parse(path);
  if (isForDevelopment(path)) return 'development';
  if (name.includes('constraints')) return 'pin';
  return /^(requirements|(requirements.)?(base|main|common|prod|production|runtime))$/.test(name)
    ? 'required'
    : 'optional';
}
