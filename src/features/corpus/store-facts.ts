import type { StoreOptions } from '../../runtime/executor/options.js';
import { Database, DEFAULT_STORE } from '../../store/database.js';
import { type Fact, type FactKind, saveFacts } from '../../store/facts.js';

export function storeFacts({ store }: StoreOptions, kind: FactKind, source: string, facts: Iterable<Fact>): void {
  const database = Database.open(store ?? DEFAULT_STORE, 'create');
  try {
    saveFacts(database, kind, source, facts);
  } finally {
    database.close();
  }
}
