import type { LeftOut } from '../engine/controls/expectation.js';
import type { ProbeCounts } from '../engine/probes/controls.js';
import type { CheckName } from '../inputs/cases/schema.js';
import { putBlob } from './blobs.js';
import type { Database } from './database.js';

/** What a case's file says of it. */
export interface CaseOutline {
  id: string;
  aliases: string[];
  /** The project's name. Older stores lack it. */
  project?: string;
  language: string;
  cwe: string[];
  description?: string;
  disclosed?: string;
  checks: (CheckName | 'probe')[];
}

export interface CheckConditions {
  command: string;
  repeats: number;
  timeoutSeconds: number;
  requiredTests: number;
  leftOut: LeftOut[];
  controlRuns: { reference: number; base: number };
  writtenBy?: string;
}

/** How a case that passed its controls was run. */
export interface CaseConditions {
  toolchain: Record<string, string>;
  build?: string;
  checks: Partial<Record<CheckName, CheckConditions>>;
  probe?: ProbeCounts;
  /** Why the case has no probe, if it says. */
  noProbe?: string;
  warnings: string[];
}

/** The last three are known once the case has passed its controls. */
export interface CaseRecord extends CaseOutline {
  digest?: string;
  conditions?: CaseConditions;
  /** The hash of the reference fix's diff. */
  reference?: string;
}

export function saveOutline(database: Database, outline: CaseOutline): void {
  database.run(
    'INSERT INTO cases (id, outline) VALUES (?, ?) ON CONFLICT DO UPDATE SET outline = excluded.outline',
    outline.id,
    JSON.stringify(outline),
  );
}

/** Makes the case known, if it is not. */
export function noteCase(database: Database, outline: CaseOutline): void {
  database.run('INSERT OR IGNORE INTO cases (id, outline) VALUES (?, ?)', outline.id, JSON.stringify(outline));
}

export function saveConditions(
  database: Database,
  id: string,
  known: { digest: string; conditions?: CaseConditions; referenceDiff: string },
): void {
  database.run(
    'UPDATE cases SET digest = ?, conditions = ?, reference = ? WHERE id = ?',
    known.digest,
    known.conditions ? JSON.stringify(known.conditions) : null,
    putBlob(database, known.referenceDiff),
    id,
  );
}

export function readCases(database: Database): CaseRecord[] {
  type Row = { outline: string } & Record<'digest' | 'conditions' | 'reference', string | null>;
  return database.all<Row>('SELECT * FROM cases ORDER BY id').map(({ outline, digest, conditions, reference }) => ({
    ...database.parse(outline),
    ...(digest && { digest }),
    ...(conditions && { conditions: database.parse(conditions) }),
    ...(reference && { reference }),
  }));
}
