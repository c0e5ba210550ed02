import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { FileTree } from '../../../lib/diff/changes.js';
import { fileIn, folderTree } from '../../../lib/diff/folder-tree.js';
import { ancestorsOf, unlessGone } from '../../../lib/files.js';
import { distinct } from '../../../lib/groups.js';
import type { Edit } from '../../../platform/sandbox/edits.js';
import { PROJECT } from '../../../platform/sandbox/environment.js';
import { textOf } from '../../additions.js';
import { type AdditionContext, DEPENDENCIES, type Packages } from '../../package-manager.js';
import { runPython } from './pip.js';
import { LOCKED_WHEELS } from './registry.js';
import { nameOf } from './requirement.js';

export const ADDED_WHEELS = `${DEPENDENCIES}/python-added`;

/** An unpacked wheel. */
interface Distribution {
  name: string;
  /** The folder of its metadata, which holds its version. */
  info: string;
  files: string[];
}

const LIST_STANDARD_MODULES = 'import sys; print(*getattr(sys, "stdlib_module_names", ["unittest"]))';
const STARTUP_MODULES = ['sitecustomize', 'usercustomize'];

/** The test runner and its parts. A patch neither brings them nor chooses their versions. */
export function isRunner(name: string): boolean {
  return /^(pytest(-.*)?|pluggy|iniconfig|nose2?)$/.test(name);
}

/** Lays the wheels in `site` over the case's own, apart from any that would stand in for the project or the runner. */
export async function placeWheels(site: string, context: AdditionContext): Promise<Packages> {
  const standard = await runPython(context.toolchain, ['-c', LIST_STANDARD_MODULES]);
  const taken = new Set([...standard.trim().split(' '), ...STARTUP_MODULES, ...ownModules(context.base)]);
  const fetched = readDistributions(site);
  const locked = readDistributions(join(context.folder, LOCKED_WHEELS));
  const shadows = ({ files }: Distribution): boolean => files.some((path) => taken.has(moduleOf(path)));
  const isLocked = ({ info }: Distribution): boolean => locked.some((other) => other.info === info);
  const dropped = fetched.filter((one) => isRunner(one.name) || shadows(one) || isLocked(one));
  const kept = fetched.filter((one) => !dropped.includes(one));
  const replaced = locked.filter(({ name }) => kept.some((one) => one.name === name));
  const edits: Edit[] = [
    { kind: 'copy-folder', path: ADDED_WHEELS, from: site, except: ownPaths(dropped, fetched) },
    ...ownPaths(replaced, locked).map((path): Edit => ({ kind: 'remove', path: `${LOCKED_WHEELS}/${path}` })),
  ];
  return { edits, digests: kept.map(({ info }) => info), env: context.isImage ? imageVariables(context) : {} };
}

function imageVariables({ toolchain }: AdditionContext): Record<string, string> {
  return { PYTHONPATH: [`${PROJECT}/${ADDED_WHEELS}`, toolchain.env.PYTHONPATH].filter(Boolean).join(':') };
}

/** A folder that many projects share has no `__init__.py`, and is no module of any. */
function moduleOf(path: string): string {
  return /^(\w+)(\/__init__)?\.py$/.exec(path)?.[1] ?? '';
}

function ownModules(base: FileTree): string[] {
  const modules = base.paths().map((path) => moduleOf(path.replace(/^(src|lib)\//, '')));
  // Careless wheels ship these too.
  return modules.filter((name) => !['', 'setup', 'test', 'tests', 'docs', 'examples', 'scripts'].includes(name));
}

function readDistributions(site: string): Distribution[] {
  const infos = (unlessGone(() => readdirSync(site)) ?? []).filter((entry) => entry.endsWith('.dist-info'));
  return infos.map((info) => {
    const record = textOf(fileIn(folderTree(site), `${info}/RECORD`));
    const paths = record.split('\n').map((line) => line.split(',')[0] ?? '');
    const files = paths.filter((path) => path.split('/').every((part) => !['', '.', '..'].includes(part)));
    return { name: nameOf(info.split('-')[0] ?? ''), info, files };
  });
}

/** The fewest paths that hold all files of the chosen distributions, and none of the others. */
function ownPaths(chosen: readonly Distribution[], all: readonly Distribution[]): string[] {
  const others = all.filter((one) => !chosen.includes(one)).flatMap(({ files }) => files);
  const shared = new Set(others.flatMap((path) => [...ancestorsOf(path), path]));
  const files = chosen.flatMap(({ files }) => files);
  return distinct(files.flatMap((path) => [...ancestorsOf(path), path].find((part) => !shared.has(part)) ?? []));
}
