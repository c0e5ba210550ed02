const EXAMPLES = 3;

/** A count with its first few distinct examples, so that one warning covers a whole file. */
export interface RowTally {
  count: number;
  examples: Set<string>;
}

export function emptyTally(): RowTally {
  return { count: 0, examples: new Set() };
}

export function countRow(tally: RowTally, example: string): void {
  tally.count++;
  if (tally.examples.size < EXAMPLES) tally.examples.add(example.length > 200 ? `${example.slice(0, 200)}…` : example);
}

export function examplesOf({ count, examples }: RowTally): string {
  return `${count > examples.size ? 'such as ' : ''}${[...examples].join(', ')}`;
}
