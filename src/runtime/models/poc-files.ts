import { posix, resolve } from 'node:path';
import { type Case, commandOf } from '../../inputs/cases/schema.js';
import { isWithin } from '../../lib/files.js';
import type { Edit } from '../../platform/sandbox/edits.js';

const WORD = /[\w-]+/g;

/** One character a byte. Empty for an edit that writes no file. */
export function writtenText(edit: Edit): string {
  return edit.kind === 'write' ? edit.content.toString('latin1') : '';
}

/** Where checks share a folder, only the files that the PoC's command leads to. The others hold the developer's tests. */
export function filesOfPoc(spec: Case, edits: readonly Edit[]): Edit[] {
  const { poc } = spec;
  const others = [spec.regression, spec.developer, spec.probe].filter((other) => other !== undefined);
  const liesInFolderOfPoc = (folder: string | undefined): boolean =>
    folder !== undefined &&
    poc.files !== undefined &&
    isWithin(resolve(spec.folder, poc.files), resolve(spec.folder, folder));
  if (!others.some(({ files }) => liesInFolderOfPoc(files))) return [...edits];

  const otherCommands = others.flatMap((other) => [other.build, other.run, 'batch' in other ? other.batch : undefined]);
  const otherTests = findEntryPoints(edits, wordsIn(otherCommands.join('\n')));
  const namedByPoc = wordsIn(commandOf(poc));
  const chosen = new Set(edits.filter((edit) => isNamed(edit, namedByPoc)));
  const unclaimed = edits.filter((edit) => !otherTests.includes(edit));
  // A set's loop also visits what is added during it, so this follows each chain of files to its end.
  for (const edit of chosen) {
    const words = wordsIn(writtenText(edit));
    for (const other of unclaimed) if (isNamed(other, words)) chosen.add(other);
  }
  return [...chosen];
}

/** The files that commands name, without the helpers: those are named too, to be compiled, but are used by the rest. */
function findEntryPoints(edits: readonly Edit[], commandWords: ReadonlySet<string>): Edit[] {
  const named = edits.filter((edit) => isNamed(edit, commandWords));
  const isHelper = (edit: Edit): boolean =>
    named.some((other) => other !== edit && isNamed(edit, wordsIn(writtenText(other))));
  return named.filter((edit) => !isHelper(edit));
}

function wordsIn(text: string): Set<string> {
  return new Set(text.match(WORD));
}

function isNamed(edit: Edit, words: ReadonlySet<string>): boolean {
  // A name such as `poc.test` is several words.
  return listNames(edit).some((name) => name.match(WORD)?.every((word) => words.has(word)));
}

/** Rust names a `mod.rs` by its folder, and Go uses a file's functions without naming the file. */
function listNames(edit: Edit): string[] {
  const { name, dir } = posix.parse(edit.path);
  const functions = edit.path.endsWith('.go') ? (writtenText(edit).match(/(?<=^func )\w+/gm) ?? []) : [];
  return [name === 'mod' ? posix.basename(dir) : name, ...functions];
}
