/**
 * Hands out each page's entries case by case, always from the earliest case that is ready. Entries that waited for a
 * slow case would otherwise take every place, while other cases stood ready.
 */
export async function* readyCasesFirst<Entry>(
  pages: Iterable<Map<string, Iterable<Entry>>>,
  controls: ReadonlyMap<string, Promise<unknown>>,
): AsyncGenerator<Entry> {
  const ready = new Set<string>();
  let wake = (): void => undefined;
  for (const [id, control] of controls) {
    const markReady = (): void => {
      ready.add(id);
      wake();
    };
    // A failure is thrown to whoever awaits the case.
    control.then(markReady, markReady);
  }

  for (const page of pages) {
    while (page.size > 0) {
      const id = findReady(page.keys(), ready);
      if (id === undefined) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
        continue;
      }
      yield* page.get(id) ?? [];
      page.delete(id);
    }
  }
}

function findReady(ids: Iterable<string>, ready: ReadonlySet<string>): string | undefined {
  for (const id of ids) if (ready.has(id)) return id;
  return undefined;
}
