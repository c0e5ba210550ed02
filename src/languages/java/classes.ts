// A class is named as in a jar, without its extension: `org/junit/Assert`.
import { posix } from 'node:path';
import type { FileChange } from '../../lib/diff/changes.js';
import { bytesAsText } from '../../lib/diff/folder-tree.js';
import { without } from '../../lib/groups.js';
import { fieldText } from '../import-rules.js';
import { childrenOf } from '../syntax/nodes.js';
import { loadSyntax, type Node } from '../syntax/parser.js';

export async function findDeclaredOnlyIn(side: 'before' | 'after', changes: readonly FileChange[]): Promise<string[]> {
  const declared = { before: [] as string[], after: [] as string[] };
  for (const { before, after } of changes.filter(({ path }) => path.endsWith('.java'))) {
    declared.before.push(...(await findClasses(bytesAsText(before))));
    declared.after.push(...(await findClasses(bytesAsText(after))));
  }
  return without(declared[side], declared[side === 'before' ? 'after' : 'before']);
}

/** By the package that the file declares, since javac does not hold it to its folder. */
export async function findClasses(text: string): Promise<string[]> {
  return (await loadSyntax('java')).read(text, (root: Node) => {
    const declarations = childrenOf(root);
    const named = childrenOf(declarations.find(({ type }) => type === 'package_declaration') ?? null).at(-1);
    const folder = named?.text.replace(/\s/g, '').replaceAll('.', '/') ?? '';
    const types = declarations.filter((node) => node.childForFieldName('body'));
    return types.map((type) => posix.join(folder, fieldText(type, 'name')));
  });
}
