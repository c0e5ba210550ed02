import { existsSync, readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { FileChange } from '../../lib/diff/changes.js';
import { fileIn, folderTree } from '../../lib/diff/folder-tree.js';
import { unlessGone } from '../../lib/files.js';
import { once } from '../../lib/memo.js';
import type { Edit } from '../../platform/sandbox/edits.js';
import type { Isolation, TestedProject } from '../isolation.js';
import { isPackageJson, parseManifest, stringsIn } from './package-json.js';
import { findPreloads } from './preloads.js';

/** Beside the other packages, so that it finds its own dependencies. No package may have this name. */
const RELEASE = 'node_modules/.published';

/** Where Node looks last, as a distribution builds it or as NODE_PATH often says. */
const SYSTEM_FOLDERS = [
  '/usr/share/nodejs',
  '/usr/lib/nodejs',
  '/usr/lib/node',
  '/usr/lib/node_modules',
  '/usr/local/lib/node_modules',
];

/** The settings of a tool that rewrites the tests before they run, by the runners that use it. */
const TRANSFORMERS: [settings: RegExp, runners: string[]][] = [
  [/(^|\/)vite\.config\.\w+$/, ['vitest']],
  [/(^|\/)(babel\.config\.\w+|\.babelrc(\.\w+)?)$/, ['jest', '@babel/register', 'babel-register']],
  [/(^|\/)\.swcrc$/, ['@swc/jest', '@swc/register']],
];

export function isolateJavascript(project: TestedProject): Isolation {
  const installed = folderTree(project.folder);
  const isInstalled = (name: unknown): boolean => installed.read(`node_modules/${name}`) === 'directory';
  const edits = once(() => replaceOwnRelease(project));
  const preloads = once(() => findPreloads(project));

  /** Node takes a package's own name for that package, and Jest does so for any package.json in the tree. */
  const takesAName = ({ path, before, after }: FileChange): boolean => {
    if (!isPackageJson(path)) return false;
    const name = parseManifest(after)?.name;
    return name !== parseManifest(before)?.name && isInstalled(name);
  };
  const configuresATransformer = (path: string): boolean =>
    TRANSFORMERS.some(([settings, runners]) => settings.test(path) && runners.some(isInstalled));
  return {
    hideCopies: async () => ({ edits: edits() }),
    async findStandIns(changes) {
      const others = changes.filter(({ path }) => !project.fixed.includes(path));
      if (others.length === 0) return [];
      const loadedFirst = await preloads();
      const isStandIn = (change: FileChange): boolean =>
        takesAName(change) || configuresATransformer(change.path) || loadedFirst.includes(change.path);
      return others.filter(isStandIn).map(({ path }) => path);
    },
  };
}

/** The project's name leads to its tree. Only the packages that depend on a published release of it still get that. */
function replaceOwnRelease({ base, folder, systemRoot }: TestedProject): Edit[] {
  const installed = folderTree(folder);
  const name = parseManifest(fileIn(base, 'package.json'))?.name;
  const place = `node_modules/${name}`;
  if (typeof name !== 'string' || name.includes('..')) return [];
  if (installed.read(place) !== 'directory') {
    const isOnTheSystem = SYSTEM_FOLDERS.some((system) => existsSync(join(systemRoot + system, name)));
    return isOnTheSystem && !installed.read(place) ? [link(place, '.')] : [];
  }
  const dependents = listPackages(folder).filter((other) => {
    const manifest = parseManifest(fileIn(installed, `${other}/package.json`));
    const needsIt = ['dependencies', 'optionalDependencies'].some((key) => stringsIn(manifest, key).has(name));
    return needsIt && !installed.read(`${other}/${place}`);
  });
  // A project that is built with its own earlier release calls that one's programs.
  const programs = listIn(folder, 'node_modules/.bin').flatMap((path) => {
    const target = posix.join('node_modules/.bin', String(fileIn(installed, path)?.content.subarray(0, 1000)));
    return target.startsWith(`${place}/`) ? link(path, RELEASE + target.slice(place.length)) : [];
  });
  return [
    { kind: 'copy-folder', path: RELEASE, from: join(folder, place) },
    link(place, '.'),
    ...dependents.map((other) => link(`${other}/${place}`, RELEASE)),
    ...programs,
  ];
}

/** At any depth, since each would find the release at the top. */
function listPackages(folder: string, below = '.'): string[] {
  const entries = listIn(folder, posix.join(below, 'node_modules'));
  const packages = entries.flatMap((path) => (posix.basename(path).startsWith('@') ? listIn(folder, path) : path));
  return packages.flatMap((path) => [path, ...listPackages(folder, path)]);
}

function listIn(folder: string, path: string): string[] {
  if (folderTree(folder).read(path) !== 'directory') return [];
  return (unlessGone(() => readdirSync(join(folder, path))) ?? []).map((name) => `${path}/${name}`);
}

function link(path: string, target: string): Edit {
  const content = Buffer.from(posix.relative(posix.join('/', path, '..'), posix.join('/', target)));
  return { kind: 'write', path, mode: 'symlink', content };
}
