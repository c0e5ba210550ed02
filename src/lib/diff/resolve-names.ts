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
  for (const names of [section.gitNames, section.names]) {
    for (const name of names ? [names.old, names.new] : []) {
      if (name !== NO_FILE) normalisePath(name.replace(/^[ab]\//, ''));
    }
  }
  const { movedFrom, movedTo } = section;
  if (movedFrom !== undefined || movedTo !== undefined) {
    if (movedFrom === undefined || movedTo === undefined) throw malformed(section, 'has half of a rename or copy');
    const edit = { ...section, source: normalisePath(movedFrom), target: normalisePath(movedTo) };
    if (section.names && !section.names.new.endsWith(movedTo)) edit.problem = 'its headers name different files';
    return { edit, sides: [edit.source, edit.target] };
  }

  const written = writtenNames(section);
  if (!written || (written.old === NO_FILE && written.new === NO_FILE)) throw malformed(section, 'names no file');
  const { gitNames } = section;
  if (gitNames && (section.newMode || section.action !== 'edit') && !nameOneFile(gitNames.new, written.new)) {
    throw malformed(section, 'has headers that name different files');
  }
  const stripped = stripPrefixes(written, section, known);
  const names = { old: normalisePath(stripped.old), new: normalisePath(stripped.new) };
  if (names.old === names.new || withoutBackupSuffix(names.old) === names.new) {
    return { edit: { ...section, source: names.new, target: names.new }, sides: [names.new] };
  }

  // Two names and no rename, as from `diff -u file file.new`.
  const sides = [names.old, names.new];
  const present = sides.filter((path) => exists(path, known));
  const path = section.action === 'create' ? names.new : (present[0] ?? names.old);
  const edit: FileEdit = { ...section, source: path, target: path, repairs: [...section.repairs, 'chose-file-name'] };
  if (present.length === 2) edit.problem = `it could mean ${excerpt(names.old)} or ${excerpt(names.new)}`;
  return { edit, sides };
}

function malformed(section: FileSection, why: string): PatchRefused {
  return new PatchRefused('not-a-patch', `the section at line ${section.line} ${why}`);
}

/** The labels are the surer source, but git's own line still shows both prefixes when a label is /dev/null. */
function writtenNames({ names, gitNames }: FileSection): NamePair | undefined {
  if (!names || !gitNames) return names ?? gitNames;
  const agrees = (side: keyof NamePair): boolean => names[side] === NO_FILE || names[side] === gitNames[side];
  return agrees('old') && agrees('new') ? gitNames : names;
}

function stripPrefixes(names: NamePair, section: FileSection, known: KnownNames): NamePair {
  if (names.old === NO_FILE || names.new === NO_FILE) {
    const side = names.old === NO_FILE ? 'new' : 'old';
    const name = names[side];
    const { prefixes } = known;
    const isPrefixed = [prefixes.old, prefixes.new].includes(firstPart(name));
    const path = isPrefixed ? withoutFirstPart(name) : name;
    return { old: path, new: path };
  }

  const hasGitPrefixes = names.old.startsWith('a/') && names.new.startsWith('b/');
  const bare = hasGitPrefixes ? withoutFirstParts(names) : names;
  if (hasGitPrefixes && bare.old === bare.new) return bare;
  if (differOnlyInPrefix(bare)) {
    const shorter = withoutFirstParts(bare);
    const meansLonger = !exists(shorter.new, known) && (exists(bare.old, known) || exists(bare.new, known));
    return meansLonger ? bare : shorter;
  }
  if (hasGitPrefixes) return bare;
  if (names.old === `a/${names.new}`) return { old: names.new, new: names.new };
  if (names.new === `b/${names.old}`) return { old: names.old, new: names.old };
  return hasSharedPrefix(names, section, known) ? withoutFirstParts(names) : names;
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
  const rest = withoutFirstParts(names);
  return rest.old === rest.new || withoutBackupSuffix(rest.old) === rest.new;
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
