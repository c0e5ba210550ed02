import type { FlatNode } from '../../../../languages/syntax/flat-tree.js';
import { remember } from '../../../../lib/memo.js';

const symbols = new Map<string | null, number>();

/**
 * For the root and each node with children, a value that two of them share when their s-expressions are equal: named
 * nodes and their fields, without names, values or operators. It is a 53-bit hash.
 */
export function subtreesOf(nodes: readonly FlatNode[], source: string): number[] {
  const found: number[] = [];
  // Children come before their parent here, last first, so a parent finds its own on top.
  const lows: number[] = [];
  const highs: number[] = [];
  for (let index = nodes.length - 1; index >= 0; index--) {
    const { type, isNamed, children, isMissing, start } = nodes[index] as FlatNode;
    // A character that no token starts with is spelt out.
    const unexpected = type === 'ERROR' && children.length === 0 ? (source.codePointAt(start) ?? 0) : 0;
    let low = (numberOf(type) + unexpected) * 4 + Number(isNamed) * 2 + Number(isMissing);
    let high = low;
    for (const child of children) {
      const childLow = lows.pop() as number;
      const childHigh = highs.pop() as number;
      if (!child.isNamed && !child.isMissing) continue;
      const field = numberOf(child.field);
      low = mixed(mixed(low + field, 0x85ebca6b) ^ childLow, 0xc2b2ae35);
      high = mixed(mixed(high + field, 0x27d4eb2f) ^ childHigh, 0x165667b1);
    }
    low = mixed(low + 1, 0x9e3779b1);
    high = mixed(high + 1, 0x7feb352d);
    lows.push(low);
    highs.push(high);
    if (children.length > 0 || index === 0) found.push((low >>> 0) + (high >>> 11) * 2 ** 32);
  }
  return found;
}

function numberOf(name: string | null): number {
  return symbols.get(name) ?? remember(symbols, name, () => mixed(symbols.size + 1, 0x846ca68b) >>> 4);
}

function mixed(value: number, factor: number): number {
  const product = Math.imul(value ^ (value >>> 16), factor);
  return product ^ (product >>> 15);
}
