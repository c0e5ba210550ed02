// How many finished results may wait behind a slow one.
const MAX_WAITING = 2000;

/**
 * Works on up to `jobs` items at once, and delivers the results in the items' order.
 * After a failure it starts nothing more, waits for what is running, and throws.
 */
export async function workInOrder<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  jobs: number,
  work: (item: Item) => Promise<Result>,
  deliver: (result: Result) => void,
): Promise<void> {
  const source = Symbol.asyncIterator in items ? items[Symbol.asyncIterator]() : items[Symbol.iterator]();
  const finished = new Map<number, Result>();
  const running = new Set<Promise<void>>();
  const failures: unknown[] = [];
  let started = 0;
  let delivered = 0;

  const workOn = async (item: Item, position: number): Promise<void> => {
    finished.set(position, await work(item));
    while (finished.has(delivered)) {
      const result = finished.get(delivered) as Result;
      finished.delete(delivered++);
      deliver(result);
    }
  };
  try {
    while (failures.length === 0) {
      if (running.size >= jobs || finished.size >= MAX_WAITING) {
        await Promise.race(running);
        continue;
      }
      const next = await source.next();
      if (next.done) break;
      const task: Promise<void> = workOn(next.value, started++)
        .catch((error) => void failures.push(error))
        .finally(() => running.delete(task));
      running.add(task);
      // Results from the store need no waiting at all, and signals and timers must still get their turn.
      if (started % 100 === 0) await new Promise(setImmediate);
    }
  } finally {
    await Promise.all(running);
  }
  if (failures.length > 0) throw failures[0];
}

/** Takes results with their positions, from 0 and in any order, and delivers each once those before it have come. */
export function deliverInOrder<Result>(deliver: (result: Result) => void): (position: number, result: Result) => void {
  const waiting = new Map<number, Result>();
  let next = 0;
  return (position, result) => {
    waiting.set(position, result);
    while (waiting.has(next)) {
      const due = waiting.get(next) as Result;
      waiting.delete(next++);
      deliver(due);
    }
  };
}
