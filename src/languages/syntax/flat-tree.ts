import type { Node } from './parser.js';

/** A syntax tree as plain objects, which are many times quicker to revisit than the parser's own nodes. */
export interface FlatNode {
  type: string;
  isNamed: boolean;
  /** The name under which its parent holds it. */
  field: string | null;
  children: FlatNode[];
  /** Of leaves only. Every call into the parser counts. */
  start: number;
  end: number;
  /** The parser made it up to get past an error. */
  isMissing: boolean;
}

const NO_CHILDREN: FlatNode[] = [];
const namedTypes = new WeakMap<object, boolean[]>();

/** All nodes, parents first, and the depth of the deepest. */
export function flatten(root: Node): { nodes: FlatNode[]; depth: number } {
  const { language } = root.tree;
  const named = namedTypes.get(language) ?? language.types.map((_type, id) => language.nodeTypeIsNamed(id));
  namedTypes.set(language, named);
  const cursor = root.walk();
  const nodes: FlatNode[] = [];
  const parents: FlatNode[] = [];
  let depth = 0;
  for (;;) {
    const id = cursor.nodeTypeId;
    const parent = parents.at(-1);
    const isNamed = named[id] ?? true;
    const field = isNamed ? (language.fields[cursor.currentFieldId] ?? null) : null;
    const node: FlatNode = {
      type: language.types[id] ?? 'ERROR',
      isNamed,
      field,
      children: NO_CHILDREN,
      start: 0,
      end: 0,
      isMissing: false,
    };
    nodes.push(node);
    parent?.children.push(node);
    if (cursor.gotoFirstChild()) {
      node.children = [];
      depth = Math.max(depth, parents.push(node));
      continue;
    }
    node.start = cursor.startIndex;
    node.end = cursor.endIndex;
    if (node.start === node.end && cursor.nodeIsMissing) {
      node.isMissing = true;
      node.field = language.fields[cursor.currentFieldId] ?? null;
    }
    while (!cursor.gotoNextSibling()) {
      if (!parents.pop()) {
        cursor.delete();
        return { nodes, depth };
      }
      cursor.gotoParent();
    }
  }
}
