import type { Database } from './database.js';

/** Holds a corpus's rows on disk for the length of one command, so that memory stays flat. */
export class TempRowTable<Item> {
  constructor(private readonly database: Database) {
    database.script('PRAGMA temp_store = FILE; CREATE TEMP TABLE shelf (id TEXT PRIMARY KEY, json TEXT)');
  }

  put(id: string, item: Item): void {
    this.database.run('INSERT INTO shelf VALUES (?, ?)', id, JSON.stringify(item));
  }

  get(id: string): Item {
    return JSON.parse((this.database.first('SELECT json FROM shelf WHERE id = ?', id) as { json: string }).json);
  }
}
