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
  /** Its s-expression, if it holds a parse error. Those have parts that no cursor visits. */
  broken?: string;
}

const NO_CHILDREN: FlatNode[] = [];
const namedTypes = new WeakMap<object, boolean[]>();

/** All nodes, parents first, and the depth of the deepest. */
export function flatten(root: Node): { nodes: FlatNode[]; depth: number } {
  const { language } = root.tree;
  const named = namedTypes.get(language) ?? language.types.map((_type, id) => language.nodeTypeIsNamed(id));
  namedTypes.set(language, named);
  const cursor = root.walk();
  const [nodes, parents]: [FlatNode[], FlatNode[]] = [[], []];
  let depth = 0;
  for (;;) {
    const [id, parent] = [cursor.nodeTypeId, parents.at(-1)];
    const isNamed = named[id] ?? true;
    const field = isNamed ? (language.fields[cursor.currentFieldId] ?? null) : null;
    const node: FlatNode = {
      type: language.types[id] ?? 'ERROR',
      isNamed,
      field,
      children: NO_CHILDREN,
      start: 0,
      end: 0,
      broken: undefined,
    };
    nodes.push(node);
    parent?.children.push(node);
    const suspect = !parent || parent.broken !== undefined ? cursor.currentNode : undefined;
    if (suspect?.hasError) node.broken = suspect.toString();
    if (cursor.gotoFirstChild()) {
      node.children = [];
      depth = Math.max(depth, parents.push(node));
      continue;
    }
    [node.start, node.end] = [cursor.startIndex, cursor.endIndex];
    while (!cursor.gotoNextSibling()) {
      if (!parents.pop()) {
        cursor.delete();
        return { nodes, depth };
      }
      cursor.gotoParent();
    }
  }
}
