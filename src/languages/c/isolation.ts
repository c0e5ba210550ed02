import { readdirSync, readFileSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import type { FileChange, FileTree } from '../../lib/diff/changes.js';
import { changedTree } from '../../lib/diff/folder-tree.js';
import { unlessGone } from '../../lib/files.js';
import { distinct } from '../../lib/groups.js';
import { once, remember } from '../../lib/memo.js';
import type { Edit } from '../../platform/sandbox/edits.js';
import { PROJECT } from '../../platform/sandbox/environment.js';
import { fieldText } from '../import-rules.js';
import type { Hidden, Isolation, TestedProject } from '../isolation.js';
import { DEPENDENCIES } from '../package-manager.js';
import { findNodes, loadSyntax, type Node } from '../syntax/parser.js';
import { textIn } from '../test-runner.js';
import { BUILD_FILES } from './build-files.js';
import { findDefinedFunctions } from './imports.js';

/** GCC searches a folder of LIBRARY_PATH before the system's only if it has this name. */
const REFUSALS = `${DEPENDENCIES}/system-copies/lib`;
/** Many projects bring their own version of some function of these. */
const OF_THE_TOOLCHAIN = ['c', 'm', 'pthread', 'dl', 'rt', 'util', 'resolv', 'gcc', 'gcc_s', 'stdc++'];

/** A system's header or library is a copy of the project if it has most of the names of a file under test. */
export function isolateC(project: TestedProject): Isolation {
  const known = new Map<string, Promise<Hidden>>();
  const ofBase = once(() => readBuildFiles(project.base));
  const hideCopies = (changes: readonly FileChange[]): Promise<Hidden> => {
    const changed = project.fixed.length > 0 ? project.fixed : changes.map(({ path }) => path);
    const underTest = changed.filter((path) => !project.isProtected(path));
    const inChanges = readBuildFiles(
      changedTree(project.base, changes),
      changes.map(({ path }) => path),
    );
    const libraries = namedLibraries([...project.commands, ofBase(), inChanges].join('\n'), ofBase(), project);
    return remember(known, JSON.stringify([underTest, libraries]), async () => ({
      covers: (await findHeaderCopies(underTest, project)).map((path) => ({ path })),
      ...refuseLinking(await findLibraryCopies(underTest, libraries, project)),
    }));
  };
  return { hideCopies };
}

async function findHeaderCopies(underTest: readonly string[], project: TestedProject): Promise<string[]> {
  const copies: string[] = [];
  for (const path of underTest.filter((one) => BUILD_FILES.headers.test(one))) {
    const text = textIn(project.base, path);
    // Such a header wraps the system's.
    if (text.includes('include_next')) continue;
    const names = [1, 2, 3].map((count) => path.split('/').slice(-count).join('/'));
    const places = distinct(
      systemFolders('include', project).flatMap((folder) => names.map((name) => `${folder}/${name}`)),
    );
    for (const place of places) {
      const other = readSystemFile(place, project);
      if (other && holdsMost(other, (await loadSyntax('cpp')).read(text, findDeclaredNames))) copies.push(place);
    }
  }
  return copies;
}

async function findLibraryCopies(
  underTest: readonly string[],
  libraries: string[],
  project: TestedProject,
): Promise<string[]> {
  if (libraries.length === 0) return [];
  const syntax = await loadSyntax('cpp');
  const sources = underTest.filter((path) => BUILD_FILES.sources.test(path));
  const functions = sources.map((path) => syntax.read(textIn(project.base, path), findDefinedFunctions));
  const copies = libraries.filter((path) => {
    const content = readSystemFile(path, project);
    return (
      content &&
      functions.some((names) =>
        holdsMost(
          content,
          names.filter((name) => name !== 'main').map((name) => `${name}\0`),
        ),
      )
    );
  });
  return distinct(copies.map((path) => posix.parse(path).name));
}

/** The compiler may load the same library, so it cannot be hidden. The linker finds a script of that name first. */
function refuseLinking(libraries: readonly string[]): Hidden {
  if (libraries.length === 0) return {};
  const edits = libraries.flatMap((name) =>
    ['so', 'a'].map((extension): Edit => {
      const content = Buffer.from(`ASSERT(0, "the system's ${name} would stand in for the project");\n`);
      return { kind: 'write', path: `${REFUSALS}/${name}.${extension}`, mode: 'file', content };
    }),
  );
  return { edits, env: { LIBRARY_PATH: `${PROJECT}/${REFUSALS}` } };
}

/** The system's libraries that the text may name, as `-lz`, `libz` or `zlib`, without those that the base depends on. */
function namedLibraries(text: string, ofBase: string, project: TestedProject): string[] {
  const words = new Set(
    (text.match(/-l[\w+-]+|\blib[\w+-]+|\w+lib\b/g) ?? []).map((word) => word.replace(/^-l|^lib|lib$/, '')),
  );
  const isADependency = (name: string): boolean => ofBase.includes(`-l${name}`) && !ofBase.includes(`lib${name}`);
  const names = [...words].filter((name) => !OF_THE_TOOLCHAIN.includes(name) && !isADependency(name));
  const files = new Set(names.flatMap((name) => [`lib${name}.so`, `lib${name}.a`]));
  if (files.size === 0) return [];
  return systemFolders('lib', project).flatMap((folder) =>
    listSystemFolder(folder, project).flatMap((name) => (files.has(name) ? `${folder}/${name}` : [])),
  );
}

function readBuildFiles(tree: FileTree, paths: readonly string[] = tree.paths()): string {
  const texts = paths.filter(BUILD_FILES.isBuildFile).map((path) => textIn(tree, path));
  return texts.join('\n');
}

function findDeclaredNames(root: Node): string[] {
  const functions = findNodes(root, ['function_declarator']).map((node) => fieldText(node, 'declarator'));
  const macros = findNodes(root, ['preproc_function_def', 'preproc_def']).filter((node) => fieldText(node, 'value'));
  return distinct([...functions, ...macros.map((node) => fieldText(node, 'name'))]);
}

function holdsMost(content: Buffer, names: readonly string[]): boolean {
  return names.length > 0 && names.filter((name) => content.includes(name)).length * 2 >= names.length;
}

function systemFolders(kind: 'include' | 'lib', project: TestedProject): string[] {
  const byMachine = listSystemFolder(`/usr/${kind}`, project).filter((name) => name.includes('-linux-'));
  return [`/usr/${kind}`, `/usr/${kind}64`, `/usr/local/${kind}`, ...byMachine.map((name) => `/usr/${kind}/${name}`)];
}

function listSystemFolder(folder: string, { systemRoot }: TestedProject): string[] {
  return unlessGone(() => readdirSync(systemRoot + folder)) ?? [];
}

function readSystemFile(path: string, { systemRoot }: TestedProject): Buffer | undefined {
  const stats = unlessGone(() => statSync(systemRoot + path));
  return stats?.isFile() ? readFileSync(systemRoot + path) : undefined;
}
