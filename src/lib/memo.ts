/** Computes on the first call and remembers the result. */
export function once<T>(compute: () => T): () => T {
  let cell: { value: T } | undefined;
  return () => {
    cell ??= { value: compute() };
    return cell.value;
  };
}

/** The map's value for the key, which is made and stored if there is none. */
export function remember<K, V>(
  map: Pick<Map<K, V>, 'has' | 'get'> & { set(key: K, value: V): unknown },
  key: K,
  compute: () => V,
): V {
  if (!map.has(key)) map.set(key, compute());
  return map.get(key) as V;
}
