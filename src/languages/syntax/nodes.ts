import type { Node } from './parser.js';

/** The named children, without comments. */
export function childrenOf(node: Node | null): Node[] {
  const children = node?.namedChildren ?? [];
  return children.filter((child): child is Node => child !== null && !child.type.endsWith('comment'));
}

export function leavesOf(root: Node): Node[] {
  const leaves: Node[] = [];
  const waiting: Node[] = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (node.childCount === 0) leaves.push(node);
    else for (const child of node.children.toReversed()) if (child) waiting.push(child);
  }
  return leaves;
}

/** Whether a node of such a type lies between this one and its ancestor `limit`. */
export function isInside(node: Node, type: RegExp, limit: Node): boolean {
  for (let above = node.parent; above && above.id !== limit.id; above = above.parent) {
    if (type.test(above.type)) return true;
  }
  return false;
}

/** Whether its parent holds it under one of these names. */
export function isField(node: Node, ...fields: string[]): boolean {
  return fields.some((field) => node.parent?.childForFieldName(field)?.id === node.id);
}

/** Empty for the root. */
export function parentType(node: Node): string {
  return node.parent?.type ?? '';
}

/** The text of the previous sibling. Empty if there is none. */
export function textBefore(node: Node): string {
  return node.previousSibling?.text ?? '';
}

export function textAfter(node: Node): string {
  return node.nextSibling?.text ?? '';
}
