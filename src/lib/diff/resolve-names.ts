// Decides which file of the tree each section means.

import type { FileTree } from './changes.js';
import { fileIn } from './folder-tree.js';
import { firstPart, NO_FILE, nameOneFile, withoutBackupSuffix, withoutFirstPart } from './header-names.js';
import type { FileEdit, FileSection, NamePair } from './model.js';
import { normalisePath } from './paths.js';
import { type ApplyOptions, attempt, excerpt, PatchRefused } from './result.js';

export interface NamedSection {
  edit: FileEdit;
  /** Every path that the section involves. */
  sides: string[];
  /** Held back, since it does not count if its block turns out to be a draft. */
  refusal?: PatchRefused;
}

interface KnownNames {
  tree: FileTree;
  drops: ApplyOptions['drops'];
  /** Paths that earlier sections write. */
  written: Set<string>;
  /** The prefixes that the block's other sections use, for those that name only one side. */
  prefixes: NamePair;
}

const GIT_PREFIXES: NamePair = { old: 'a/', new: 'b/' };

export function resolveNames(
  sections: readonly FileSection[],
  tree: FileTree,
  drops: ApplyOptions['drops'],
): NamedSection[] {
  const known: KnownNames = { tree, drops, written: new Set(), prefixes: usualPrefixes(sections, tree) };
  return sections.map((section) => {
    const named = attempt(() => resolveSection(section, known));
    if (named instanceof PatchRefused)
      return { edit: { ...section, source: '', target: '' }, sides: [], refusal: named };
    known.written.add(named.edit.target);
    return named;
  });
}

function resolveSection(section: FileSection, known: KnownNames): NamedSection {
  if (section.unplaced) throw section.unplaced;
  requireNamesInsideTree(section);
  if (section.movedFrom !== undefined || section.movedTo !== undefined) return resolveMove(section);

  const stripped = stripPrefixes(requireNames(section), section, known);
  const names = { old: normalisePath(stripped.old), new: normalisePath(stripped.new) };
  if (isSameOrBackup(names)) {
    return { edit: { ...section, source: names.new, target: names.new }, sides: [names.new] };
  }
  return chooseBetweenNames(names, section, known);
}

/** Every name counts, even one that will not be used. */
function requireNamesInsideTree(section: FileSection): void {
  for (const names of [section.gitNames, section.names]) {
    if (!names) continue;
    for (const name of [names.old, names.new]) {
      if (name !== NO_FILE) normalisePath(name.replace(/^[ab]\//, ''));
    }
  }
}

/** A rename or a copy, whose headers give both paths without prefixes. */
function resolveMove(section: FileSection): NamedSection {
  const { movedFrom, movedTo } = section;
  if (movedFrom === undefined || movedTo === undefined) throw malformed(section, 'has half of a rename or copy');
  const edit = { ...section, source: normalisePath(movedFrom), target: normalisePath(movedTo) };
  if (section.names && !section.names.new.endsWith(movedTo)) edit.problem = 'its headers name different files';
  return { edit, sides: [edit.source, edit.target] };
}

function requireNames(section: FileSection): NamePair {
  const written = writtenNames(section);
  if (!written || (written.old === NO_FILE && written.new === NO_FILE)) throw malformed(section, 'names no file');
  const { gitNames } = section;
  const changesMoreThanContent = section.newMode !== undefined || section.action !== 'edit';
  if (gitNames && changesMoreThanContent && !nameOneFile(gitNames.new, written.new)) {
    throw malformed(section, 'has headers that name different files');
  }
  return written;
}

/** Two names and no rename, as from `diff -u file file.new`. */
function chooseBetweenNames(names: NamePair, section: FileSection, known: KnownNames): NamedSection {
  const sides = [names.old, names.new];
  const present = sides.filter((path) => exists(path, known));
  const path = section.action === 'create' ? names.new : (present[0] ?? names.old);
  const edit: FileEdit = { ...section, source: path, target: path, repairs: [...section.repairs, 'chose-file-name'] };
  if (present.length === 2) edit.problem = `it could mean ${excerpt(names.old)} or ${excerpt(names.new)}`;
  return { edit, sides };
}

function isSameOrBackup(names: NamePair): boolean {
  return names.old === names.new || withoutBackupSuffix(names.old) === names.new;
}

function malformed(section: FileSection, why: string): PatchRefused {
  return new PatchRefused('not-a-patch', `the section at line ${section.line} ${why}`);
}

/** The labels are the surer source, but git's own line still shows both prefixes when a label is /dev/null. */
function writtenNames({ names, gitNames }: FileSection): NamePair | undefined {
  if (!names) return gitNames;
  if (!gitNames) return names;
  const agrees = (side: keyof NamePair): boolean => [NO_FILE, gitNames[side]].includes(names[side]);
  return agrees('old') && agrees('new') ? gitNames : names;
}

function stripPrefixes(names: NamePair, section: FileSection, known: KnownNames): NamePair {
  if (names.old === NO_FILE) return stripOnlyName(names.new, known.prefixes);
  if (names.new === NO_FILE) return stripOnlyName(names.old, known.prefixes);

  if (names.old.startsWith('a/') && names.new.startsWith('b/')) {
    const bare = withoutFirstParts(names);
    return differOnlyInPrefix(bare) ? stripDifferingPrefixes(bare, known) : bare;
  }
  if (differOnlyInPrefix(names)) return stripDifferingPrefixes(names, known);
  if (names.old === `a/${names.new}`) return { old: names.new, new: names.new };
  if (names.new === `b/${names.old}`) return { old: names.old, new: names.old };
  return hasSharedPrefix(names, section, known) ? withoutFirstParts(names) : names;
}

/** A created or deleted file has one name, so only the other sections can show what a prefix is. */
function stripOnlyName(name: string, prefixes: NamePair): NamePair {
  const isPrefixed = [prefixes.old, prefixes.new].includes(firstPart(name));
  const path = isPrefixed ? withoutFirstPart(name) : name;
  return { old: path, new: path };
}

/** `old/x` and `new/x` mean `x`, unless the tree lacks `x` and has one of the two. */
function stripDifferingPrefixes(names: NamePair, known: KnownNames): NamePair {
  const shorter = withoutFirstParts(names);
  if (exists(shorter.new, known)) return shorter;
  return exists(names.old, known) || exists(names.new, known) ? names : shorter;
}

function withoutFirstParts(names: NamePair): NamePair {
  return { old: withoutFirstPart(names.old), new: withoutFirstPart(names.new) };
}

function isPrefix(part: string): boolean {
  return !['', '/', '../'].includes(part);
}

function differOnlyInPrefix(names: NamePair): boolean {
  const old = firstPart(names.old);
  const current = firstPart(names.new);
  if (old === current || !isPrefix(old) || !isPrefix(current)) return false;
  return isSameOrBackup(withoutFirstParts(names));
}

/** As in `project/x.orig` and `project/x`: a folder that the tree lacks, in front of a file that it has. */
function hasSharedPrefix(names: NamePair, section: FileSection, known: KnownNames): boolean {
  const prefix = firstPart(names.new);
  if (!isPrefix(prefix) || prefix === './' || prefix !== firstPart(names.old)) return false;
  if (known.tree.read(prefix.slice(0, -1)) !== undefined || exists(names.new, known)) return false;
  // A release often leaves out its tests, and `test/index.js` must not turn into `index.js`.
  if (known.drops?.(normalisePath(names.new))) return false;
  const onlyInserts = section.hunks.every((hunk) => hunk.ranges?.old.count === 0);
  return section.action === 'edit' && !onlyInserts && exists(withoutFirstPart(names.new), known);
}

function usualPrefixes(sections: readonly FileSection[], tree: FileTree): NamePair {
  for (const names of sections.map(writtenNames)) {
    if (!names || names.old === NO_FILE || names.new === NO_FILE) continue;
    if (differOnlyInPrefix(names)) return { old: firstPart(names.old), new: firstPart(names.new) };
    // In a diff without prefixes, a folder called `a` or `b` is just that.
    if (names.old === names.new && (tree.read('a') === 'directory' || tree.read('b') === 'directory')) {
      return { old: '', new: '' };
    }
  }
  return GIT_PREFIXES;
}

function exists(name: string, { tree, written }: KnownNames): boolean {
  const path = attempt(() => normalisePath(name));
  return typeof path === 'string' && (written.has(path) || fileIn(tree, path) !== null);
}
