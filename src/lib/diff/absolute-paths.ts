// Rewrites absolute paths as paths in the tree. Those that it cannot place stay, and are refused later.
import type { FileTree } from './changes.js';
import { NO_FILE } from './header-names.js';
import type { Spend } from './limits.js';
import type { FileSection, NamePair } from './model.js';
import { asAbsolute, findRoots } from './project-root.js';
import { type ApplyLog, excerpt, PatchRefused } from './result.js';

/**
 * `a/testbed/x` is an absolute path whose slash went into the prefix. Only its first folder tells it from `a/dist/x`,
 * a file that the release lacks, whose changes must not land in `x`.
 */
const USUAL_TOP_FOLDER = /^(?:testbed|workspaces?|project|repo|app|work|home|Users|root|tmp|opt|mnt|srv|var)$/;
const MAX_ROOTS_COMPARED = 8;

type ToAbsolute = (name: string) => string | undefined;

/** Gives a function that places the paths of any of these sections. They all share one root. */
export function absolutePathPlacer(
  sections: readonly FileSection[],
  tree: FileTree,
  spend: Spend,
): (section: FileSection) => FileSection {
  const toAbsolute = absoluteReader(sections, tree);
  const files = sections.flatMap((section) => {
    const paths = new Set(namesOf(section).flatMap((name) => toAbsolute(name) ?? []));
    const isCertain = namesOf(section).some((name) => asAbsolute(withoutPrefix(name)));
    return [...paths].map((path) => ({ path, isCertain, hunks: section.hunks }));
  });
  const [root, ...others] = findRoots(files, tree, spend).slice(0, MAX_ROOTS_COMPARED);
  if (root === undefined) return (section) => section;

  return (section) => {
    const placed = place(section, root, toAbsolute);
    const rivals = others.map((other) => place(section, other, toAbsolute));
    const rival = rivals.find((other) => lastName(other) !== lastName(placed));
    return rival ? { ...section, unplaced: ambiguous(lastName(section), lastName(placed), lastName(rival)) } : placed;
  };
}

/** The same for the names of whole files. */
export function placeAbsoluteNames(names: readonly string[], tree: FileTree, spend: Spend, log: ApplyLog): string[] {
  const files = names.flatMap((name) => asAbsolute(name) ?? []).map((path) => ({ path, isCertain: true, hunks: [] }));
  const [root, rival] = findRoots(files, tree, spend);
  if (root === undefined) return [...names];
  return names.map((name) => {
    const path = asAbsolute(name);
    if (!path?.startsWith(root)) return name;
    if (rival !== undefined) throw ambiguous(name, path.slice(root.length), path.replace(rival, ''));
    log.repairs.add('placed-absolute-paths');
    return path.slice(root.length);
  });
}

function ambiguous(name: string, one: string, other: string): PatchRefused {
  const detail = `the absolute path ${excerpt(name)} is ambiguous: it could mean ${excerpt(one)} or ${excerpt(other)}`;
  return new PatchRefused('leaves-tree', detail);
}

function absoluteReader(sections: readonly FileSection[], tree: FileTree): ToAbsolute {
  const plain: ToAbsolute = (name) => (name === NO_FILE ? undefined : asAbsolute(withoutPrefix(name)));
  // One path that starts in the tree shows that the patch's relative paths are just that.
  const isRelative = sections.flatMap(namesOf).some((name) => !plain(name) && isInTree(topFolderOf(name), tree));
  return (name) => {
    const hasLostSlash = !isRelative && name !== withoutPrefix(name) && USUAL_TOP_FOLDER.test(topFolderOf(name));
    return hasLostSlash ? asAbsolute(`/${withoutPrefix(name)}`) : plain(name);
  };
}

function isInTree(part: string, tree: FileTree): boolean {
  return !['', '.', '..'].includes(part) && !part.includes('\0') && tree.read(part) !== undefined;
}

function withoutPrefix(name: string): string {
  return name.replace(/^[ab]\//, '');
}

function topFolderOf(name: string): string {
  return withoutPrefix(name).split('/', 1)[0] ?? '';
}

function namesOf({ gitNames, names, movedFrom, movedTo }: FileSection): string[] {
  const all = [gitNames?.old, gitNames?.new, names?.old, names?.new, movedFrom, movedTo];
  return all.filter((name): name is string => name !== undefined && name !== NO_FILE);
}

function lastName(section: FileSection): string {
  return withoutPrefix(namesOf(section).at(-1) ?? '');
}

function place(section: FileSection, root: string, toAbsolute: ToAbsolute): FileSection {
  const inside = (name: string | undefined): string | undefined => {
    const path = name === undefined ? undefined : toAbsolute(name);
    return path?.startsWith(root) ? path.slice(root.length) : undefined;
  };
  if (!namesOf(section).some(inside)) return section;

  // A side that stands elsewhere is a copy of the file, as in `diff -u /tmp/saved.js /repo/index.js`.
  const side = (name: string, other: string, prefix: string): string => {
    const path = inside(name) ?? (toAbsolute(name) && inside(other));
    return path ? prefix + path : name;
  };
  const pair = (names: NamePair | undefined): NamePair | undefined =>
    names && { old: side(names.old, names.new, 'a/'), new: side(names.new, names.old, 'b/') };
  return {
    ...section,
    gitNames: pair(section.gitNames),
    names: pair(section.names),
    movedFrom: inside(section.movedFrom) ?? section.movedFrom,
    movedTo: inside(section.movedTo) ?? section.movedTo,
    repairs: [...section.repairs, 'placed-absolute-paths'],
  };
}
