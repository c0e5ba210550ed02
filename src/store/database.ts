import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { errorCode, InputError, MachineError, writingProblem } from '../lib/errors.js';
import { remember } from '../lib/memo.js';
import { connect, hasStore } from './connection.js';
import { asStoreFault, storeFault } from './faults.js';
import { MIGRATIONS } from './migrations.js';
import { decodeRow, encodeQuery } from './query.js';

export const DEFAULT_STORE = '.patchassay';

export type Value = string | number | Buffer | null;

// "pasy", so that another program's database is never taken for ours.
const APPLICATION_ID = 0x70617379;
const BUSY_MILLISECONDS = 60_000;

export { hasStore };

export function missingStore(folder: string): InputError {
  return new InputError('there is no store here; `patchassay run` makes one, and --store names another', {
    file: folder,
  });
}

/** The store's SQLite file. Several processes may use it at once. */
export class Database {
  readonly #statements = new Map<string, Sqlite.Statement>();

  private constructor(
    private readonly connection: Sqlite.Database,
    readonly folder: string,
  ) {}

  static open(folder: string, mode: 'create' | 'existing', migrations: readonly string[] = MIGRATIONS): Database {
    if (mode === 'existing' && !hasStore(folder)) throw missingStore(folder);
    let database: Database | undefined;
    try {
      if (mkdirSync(folder, { recursive: true })) writeFileSync(join(folder, '.gitignore'), '*\n');
      database = new Database(connect(folder, mode === 'create'), folder);
      database.#prepare(migrations);
      return database;
    } catch (error) {
      database?.close();
      if (error instanceof InputError || error instanceof MachineError) throw error;
      const problem = `cannot be used as a store: ${writingProblem(error)}`;
      throw asStoreFault(error, folder) ?? new InputError(problem, { file: folder }, { cause: error });
    }
  }

  /** For commands that only read. Where there is no store, they get an empty one that leaves nothing on disk. */
  static openOrEmpty(folder: string): Database {
    if (hasStore(folder)) return Database.open(folder, 'existing');
    const database = new Database(new Sqlite(':memory:'), folder);
    database.#prepare(MIGRATIONS);
    return database;
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: Value[]): number {
    return this.#guarded(() => this.#statement(sql).run(values).changes);
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    const rows = this.#guarded(() => this.#query(sql).all(values));
    return this.decode(() => rows.map(decodeRow) as Row[]);
  }

  first<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  script(sql: string): void {
    this.#guarded(() => this.connection.exec(sql));
  }

  /** Reads back what we stored, so a failure means that the store is damaged. */
  decode<T>(read: () => T): T {
    try {
      return read();
    } catch (error) {
      throw storeFault('store-damaged', this.folder, error);
    }
  }

  parse(json: string): ReturnType<typeof JSON.parse> {
    return this.decode(() => JSON.parse(json));
  }

  /** All of the work's writes, or none. */
  atomically<T>(work: () => T): T {
    if (this.connection.inTransaction) return work();
    this.script('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.script('COMMIT');
      return result;
    } catch (error) {
      if (this.connection.inTransaction) this.script('ROLLBACK');
      throw error;
    }
  }

  /** Many writes to temporary tables, as one. It holds no lock on the store. */
  async temporarily(work: () => Promise<void>): Promise<void> {
    this.script('BEGIN');
    try {
      await work();
    } finally {
      if (this.connection.inTransaction) this.script('COMMIT');
    }
  }

  close(): void {
    this.#statements.clear();
    this.connection.close();
  }

  #statement(sql: string): Sqlite.Statement {
    return remember(this.#statements, sql, () => this.connection.prepare(sql));
  }

  #query(sql: string): Sqlite.Statement {
    return remember(this.#statements, sql, () => this.connection.prepare(encodeQuery(this.connection, sql)));
  }

  #guarded<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      const fault = asStoreFault(error, this.folder);
      if (fault?.reason === 'store-locked') this.#suspendWaiting();
      throw fault ?? error;
    }
  }

  /** Or each of the candidates under way would wait for the same lock in its turn. */
  #suspendWaiting(): void {
    const waitFor = (milliseconds: number) => this.connection.exec(`PRAGMA busy_timeout = ${milliseconds}`);
    waitFor(0);
    setTimeout(() => this.connection.open && waitFor(BUSY_MILLISECONDS), BUSY_MILLISECONDS).unref();
  }

  #prepare(migrations: readonly string[]): void {
    this.script(`PRAGMA busy_timeout = ${BUSY_MILLISECONDS}; PRAGMA synchronous = NORMAL`);
    if (this.#version(migrations) === migrations.length) return;
    this.#enableSharing();
    this.atomically(() => {
      // Read again under the lock: another run may have been quicker.
      for (const migration of migrations.slice(this.#version(migrations))) this.script(migration);
      this.script(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${migrations.length}`);
    });
  }

  /** SQLite does not wait for its lock when it changes the journal mode. */
  #enableSharing(): void {
    const deadline = performance.now() + BUSY_MILLISECONDS;
    for (;;) {
      try {
        this.connection.exec('PRAGMA journal_mode = WAL');
        return;
      } catch (error) {
        if (errorCode(error) !== 'SQLITE_BUSY' || performance.now() > deadline) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
      }
    }
  }

  #version(migrations: readonly string[]): number {
    const { version, owner, tables } = this.first(
      `SELECT user_version AS version, application_id AS owner, (SELECT count(*) FROM sqlite_master) AS tables
       FROM pragma_user_version, pragma_application_id`,
    ) as { version: number; owner: number; tables: number };
    const place = { file: this.folder };
    if (owner !== APPLICATION_ID && tables > 0) throw new InputError("holds another program's database", place);
    if (version > migrations.length) {
      throw new InputError(`a later patchassay wrote this store (format ${version}); upgrade to open it`, place);
    }
    return version;
  }
}
