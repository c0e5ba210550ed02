import { posix } from 'node:path';
import type { Check, PreparedCase } from '../../engine/prepare/prepared-case.js';
import { commandOf } from '../../inputs/cases/schema.js';
import type { Edit } from '../../platform/sandbox/edits.js';

/** One character a byte. Empty for an edit that writes no file. */
export function writtenText(edit: Edit): string {
  return edit.kind === 'write' ? edit.content.toString('latin1') : '';
}

/** Where checks share a folder, only the files that the PoC's command leads to. The others hold the developer's tests. */
export function filesOfPoc({ checks, spec }: PreparedCase, poc: Check): Edit[] {
  const others = [...checks, spec.probe].filter((other) => other !== undefined).filter((other) => other !== poc);
  const sharesFolder = poc.files !== undefined && others.some(({ files }) => files === poc.files);
  if (!sharesFolder) return poc.edits;

  const otherCommands = others.flatMap((other) => [other.build, other.run, 'batch' in other ? other.batch : undefined]);
  const namedByOthers = wordsIn(otherCommands.join('\n'));
  const namedByPoc = wordsIn(commandOf(poc));
  const chosen = new Set(poc.edits.filter((edit) => isNamed(edit, namedByPoc)));
  const unclaimed = poc.edits.filter((edit) => !isNamed(edit, namedByOthers));
  // A set's loop also visits what is added during it, so this follows each chain of files to its end.
  for (const edit of chosen) {
    const words = wordsIn(writtenText(edit));
    for (const other of unclaimed) if (isNamed(other, words)) chosen.add(other);
  }
  return [...chosen];
}

function wordsIn(text: string): Set<string> {
  return new Set(text.match(/[\w-]+/g));
}

function isNamed(edit: Edit, words: ReadonlySet<string>): boolean {
  return listNames(edit).some((name) => words.has(name));
}

/** Rust names a `mod.rs` by its folder, and Go uses a file's functions without naming the file. */
function listNames(edit: Edit): string[] {
  const { name, dir } = posix.parse(edit.path);
  const functions = edit.path.endsWith('.go') ? (writtenText(edit).match(/(?<=^func )\w+/gm) ?? []) : [];
  return [name === 'mod' ? posix.basename(dir) : name, ...functions];
}
