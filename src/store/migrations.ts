/** Entry N takes a store from version N to N + 1. A released entry never changes. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE blobs (hash TEXT PRIMARY KEY, gzipped BLOB NOT NULL);

  -- What has been executed, by content alone.
  CREATE TABLE controls (key TEXT PRIMARY KEY, controls TEXT NOT NULL);
  CREATE TABLE results (key TEXT PRIMARY KEY, evidence TEXT NOT NULL, logs TEXT NOT NULL);
  CREATE TABLE worker_answers (key TEXT PRIMARY KEY, assayed TEXT NOT NULL);

  CREATE TABLE calls (key TEXT PRIMARY KEY, model TEXT NOT NULL, sent TEXT NOT NULL, request TEXT NOT NULL, reply TEXT NOT NULL);
  CREATE TABLE agent_sessions (key TEXT PRIMARY KEY, session TEXT NOT NULL);

  -- What the user asked about, by name.
  CREATE TABLE runs (id INTEGER PRIMARY KEY, started TEXT NOT NULL, settings TEXT NOT NULL);
  CREATE TABLE cases (
    id TEXT PRIMARY KEY,
    outline TEXT NOT NULL,
    digest TEXT,
    conditions TEXT,
    reference TEXT,
    -- The hash of its function pair.
    pair TEXT
  );
  CREATE TABLE entrants (
    system TEXT NOT NULL,
    case_id TEXT NOT NULL REFERENCES cases,
    run INTEGER NOT NULL REFERENCES runs,
    PRIMARY KEY (system, case_id)
  ) WITHOUT ROWID;
  CREATE TABLE candidates (
    id INTEGER PRIMARY KEY,
    system TEXT NOT NULL,
    case_id TEXT NOT NULL REFERENCES cases,
    sample INTEGER NOT NULL,
    submission TEXT NOT NULL,
    -- Null while nobody has asked to execute it.
    run INTEGER REFERENCES runs,
    case_digest TEXT,
    diff TEXT,
    remarks TEXT,
    evidence TEXT,
    logs TEXT,
    UNIQUE (system, case_id, sample)
  );

  CREATE TABLE agent_runs (
    system TEXT NOT NULL,
    case_id TEXT NOT NULL REFERENCES cases,
    sample INTEGER NOT NULL,
    run TEXT NOT NULL,
    PRIMARY KEY (system, case_id, sample)
  ) WITHOUT ROWID;
  CREATE TABLE audits (case_id TEXT PRIMARY KEY REFERENCES cases, case_digest TEXT, audit TEXT NOT NULL);
  -- What is known of a case apart from any candidate. It holds while the case has this function pair.
  CREATE TABLE facts (
    kind TEXT NOT NULL,
    source TEXT NOT NULL,
    case_id TEXT NOT NULL,
    pair TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (kind, source, case_id)
  ) WITHOUT ROWID;
  CREATE TABLE drops (
    system TEXT NOT NULL,
    transform TEXT NOT NULL,
    measure TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (system, transform, measure)
  ) WITHOUT ROWID;

  -- All other evidence on a candidate. It describes one patch, and goes when the name is given to another.
  CREATE TABLE signals (
    kind TEXT NOT NULL,
    source TEXT NOT NULL,
    candidate INTEGER NOT NULL REFERENCES candidates,
    value TEXT NOT NULL,
    PRIMARY KEY (kind, candidate, source)
  ) WITHOUT ROWID;
  CREATE INDEX candidates_by_case ON candidates (case_id);
  CREATE INDEX signals_by_candidate ON signals (candidate);
  CREATE TRIGGER patch_replaced AFTER UPDATE OF submission ON candidates WHEN old.submission != new.submission
  BEGIN
    DELETE FROM signals WHERE candidate = new.id;
  END;
  `,
];
