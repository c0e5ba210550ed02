import type { Multiset } from '../multiset.js';
import type { FlowToken } from './flow-tokens.js';

export interface Edge {
  token: FlowToken;
  isComputed: boolean;
  /** Its parents' texts, and their tokens' numbers. */
  names: readonly string[];
  parents: readonly number[];
}

/** Where the reference goes through a Python set, the order is that of first appearance, which no hash seed moves. */
export function union<Item>(a: readonly Item[], b: readonly Item[]): readonly Item[] {
  if (a === b && a.length < 2) return a;
  if (a.length + b.length > 24) return [...new Set([...a, ...b])];
  const all: Item[] = [];
  for (const item of a) if (!all.includes(item)) all.push(item);
  for (const item of b) if (!all.includes(item)) all.push(item);
  return all;
}

/** Edges with one key become one, which has the last one's relation. */
export function mergeEdges(edges: readonly Edge[], keyOf: (edge: Edge) => number): Edge[] {
  const byKey = new Map<number, Edge>();
  for (const edge of edges) {
    const key = keyOf(edge);
    const known = byKey.get(key);
    const { token, isComputed, names, parents } = edge;
    byKey.set(
      key,
      known ? { token, isComputed, names: union(known.names, names), parents: union(known.parents, parents) } : edge,
    );
  }
  return [...byKey.values()];
}

/** The linked edges, with variables numbered by their first appearance. */
export function normaliseEdges(edges: readonly Edge[]): Multiset<string> {
  const linked = new Set<number>();
  for (const { token, parents } of edges) {
    if (parents.length > 0) linked.add(token.number);
    for (const parent of parents) linked.add(parent);
  }
  const kept = mergeEdges(
    edges.filter(({ token }) => linked.has(token.number)),
    ({ token }) => token.number,
  ).sort((a, b) => a.token.number - b.token.number);
  const numbers = new Map<string, number>();
  const numberOf = (name: string): number => {
    if (!numbers.has(name)) numbers.set(name, numbers.size);
    return numbers.get(name) as number;
  };
  const counts = new Map<string, number>();
  for (const { token, isComputed, names } of kept) {
    let key = '';
    for (const name of names) key += `${numberOf(name)} `;
    key += (isComputed ? '=' : '<') + numberOf(token.text);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}
