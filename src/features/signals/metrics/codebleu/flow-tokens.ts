import type { FlatNode } from '../../../../languages/syntax/flat-tree.js';

export interface FlowToken {
  number: number;
  text: string;
}

const WHOLE = new Set(['string_literal', 'string', 'character_literal']);

export function isToken({ type, children }: FlatNode): boolean {
  return (children.length === 0 || WHOLE.has(type)) && type !== 'comment';
}

/** The "variables": the tokens whose text is not their node's type, so numbers, strings and field names too. */
export function findVariables(root: FlatNode, source: string): Map<FlatNode, FlowToken> {
  const variables = new Map<FlatNode, FlowToken>();
  const isAscii = Buffer.byteLength(source) === source.length;
  let count = 0;
  let last = { token: { number: 0, text: '' }, start: -1, end: -1 };
  const visit = (node: FlatNode): void => {
    if (!isToken(node)) {
      for (const child of node.children) visit(child);
      return;
    }
    const start = edgeOf(node, 0).start;
    const end = edgeOf(node, -1).end;
    const raw = isAscii ? source.slice(start, end) : cutByBytes(source, start, end);
    const text = raw.includes('\n') ? raw.replaceAll('\n', '') : raw;
    // The reference looks tokens up by their span, so of two empty ones in one place the later stands for both.
    const token = start === last.start && end === last.end ? last.token : { number: 0, text };
    token.number = count;
    count++;
    last = { token, start, end };
    if (token.text !== node.type) variables.set(node, token);
  };
  visit(root);
  return variables;
}

function edgeOf(node: FlatNode, side: 0 | -1): FlatNode {
  const child = node.children.at(side);
  return child ? edgeOf(child, side) : node;
}

/** The reference uses columns in bytes as offsets in characters, which garbles a line after its first wide character. */
function cutByBytes(source: string, start: number, end: number): string {
  const shifted = (offset: number): number => {
    const lineStart = offset === 0 ? 0 : source.lastIndexOf('\n', offset - 1) + 1;
    const lineEnd = source.indexOf('\n', offset);
    const characters = [...source.slice(lineStart, lineEnd < 0 ? undefined : lineEnd)];
    return lineStart + characters.slice(0, Buffer.byteLength(source.slice(lineStart, offset))).join('').length;
  };
  return source.slice(shifted(start), shifted(end));
}
