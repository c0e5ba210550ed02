import { remember } from './memo.js';

/** The items by their key, both in the order of first appearance. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) remember(groups, keyOf(item), () => []).push(item);
  return groups;
}

export function countBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, number> {
  const counts = new Map<Key, number>();
  for (const item of items) {
    const key = keyOf(item);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

export function countWhere<Item>(items: Iterable<Item>, holds: (item: Item) => boolean): number {
  let count = 0;
  for (const item of items) if (holds(item)) count++;
  return count;
}

export function distinct<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

export function recordOf<Key extends string, Value>(
  keys: readonly Key[],
  valueFor: (key: Key) => Value,
): Record<Key, Value> {
  return Object.fromEntries(keys.map((key) => [key, valueFor(key)])) as Record<Key, Value>;
}

/** The same order in every locale. */
export function byText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** The multiset difference, in the order of `items`. */
export function without<Item>(items: readonly Item[], removed: Iterable<Item>): Item[] {
  const counts = countBy(removed, (item) => item);
  return items.filter((item) => {
    const left = counts.get(item) ?? 0;
    if (left > 0) counts.set(item, left - 1);
    return left === 0;
  });
}

/** The first item of each list, then the second of each, and so on. */
export function inTurn<Item>(lists: readonly Item[][]): Item[] {
  return [...eachInTurn(lists)];
}

/** The first `most` distinct items of `inTurn`. The rest are never looked at. */
export function distinctInTurn<Item>(lists: readonly Item[][], most: number): Item[] {
  const found = new Set<Item>();
  for (const item of eachInTurn(lists)) {
    if (found.size >= most) break;
    found.add(item);
  }
  return [...found];
}

function* eachInTurn<Item>(lists: readonly Item[][]): Generator<Item> {
  let left = lists;
  for (let rank = 0; left.length > 0; rank++) {
    left = left.filter(({ length }) => length > rank);
    for (const list of left) yield list[rank] as Item;
  }
}
