export type Multiset<Item> = ReadonlyMap<Item, number>;

export function sizeOf<Item>(items: Multiset<Item>): number {
  let size = 0;
  for (const count of items.values()) size += count;
  return size;
}

export function sharedBy<Item>(a: Multiset<Item>, b: Multiset<Item>): number {
  let shared = 0;
  for (const [item, count] of a) shared += Math.min(count, b.get(item) ?? 0);
  return shared;
}

export function minus<Item>(a: Multiset<Item>, b: Multiset<Item>): Multiset<Item> {
  const rest = new Map<Item, number>();
  for (const [item, count] of a) if (count > (b.get(item) ?? 0)) rest.set(item, count - (b.get(item) ?? 0));
  return rest;
}

export function f1Of<Item>(a: Multiset<Item>, b: Multiset<Item>): number {
  const shared = sharedBy(a, b);
  return shared === 0 ? 0 : (2 * shared) / (sizeOf(a) + sizeOf(b));
}
