/**
 * Delta debugging by halves: drops what it can of the items, while the rest `suffice`. After `mostTries`, what is left
 * still suffices, and may not be the least.
 */
export async function minimise<Item>(
  items: readonly Item[],
  suffice: (rest: readonly Item[]) => Promise<boolean>,
  mostTries: number,
): Promise<readonly Item[]> {
  let kept = items;
  let tries = 0;
  const tryToDrop = async (part: readonly Item[]): Promise<void> => {
    if (tries >= mostTries) return;
    const rest = kept.filter((item) => !part.includes(item));
    if (rest.length > 0) {
      tries++;
      if (await suffice(rest)) {
        kept = rest;
        return;
      }
    }
    if (part.length === 1) return;
    const middle = Math.ceil(part.length / 2);
    await tryToDrop(part.slice(middle));
    await tryToDrop(part.slice(0, middle));
  };
  if (items.length > 1) await tryToDrop(items);
  return kept;
}
