import type { ModelRequest, Reply } from '../platform/providers/model.js';
import { putBlob } from './blobs.js';
import type { Database } from './database.js';

export function findReply(database: Database, key: string): Reply | undefined {
  const row = database.first<{ reply: string }>('SELECT reply FROM calls WHERE key = ?', key);
  return row && database.parse(row.reply);
}

export function saveCall(database: Database, key: string, model: string, request: ModelRequest, reply: Reply): void {
  database.atomically(() => {
    const stored = [model, new Date().toISOString(), putBlob(database, JSON.stringify(request)), JSON.stringify(reply)];
    database.run('INSERT OR REPLACE INTO calls VALUES (?, ?, ?, ?, ?)', key, ...stored);
  });
}
