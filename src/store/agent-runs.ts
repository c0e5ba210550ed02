import type { Usage } from '../platform/providers/model.js';
import { getBlob, putBlob } from './blobs.js';
import type { Database } from './database.js';
import type { Spent } from './origins.js';
import type { CandidateName } from './staged-predictions.js';

/** How a run can end, and whose doing that is. */
export const BLAME = {
  finished: 'agent',
  'agent-failed': 'agent',
  timeout: 'agent',
  budget: 'agent',
  'provider-failed': 'provider',
  leak: 'us',
  'not-run': 'us',
} as const;

export type AgentEnding = keyof typeof BLAME;

/** One request that reached the proxy. */
export interface Exchange {
  /** Seconds from the start. */
  at: number;
  method: string;
  target: string;
  /** For an error under status 200, the status that it stands for. */
  status?: number;
  refused?: 'host' | 'endpoint' | 'model' | 'search' | 'budget';
  model?: string;
  /** What the provider said of a failure, and whether that is of the account, such as a lack of credit. */
  error?: string;
  isOfAccount?: boolean;
  usage?: Usage;
  didSearch?: boolean;
}

export interface AgentRun extends CandidateName {
  ending: AgentEnding;
  /** One sentence for people. Its wording may change. */
  detail: string;
  /** The form in which it got the PoC. */
  poc: string;
  seconds: number;
  requests: number;
  /** `refused-host`, `unasked-model`, `refused-web-search` and `web-search`. */
  flags: string[];
  refusedHosts: string[];
  unaskedModels: string[];
  spent?: Spent;
  /** The hash under which the store keeps it. `show` prints it. */
  transcript?: string;
}

export function findSession<Session>(database: Database, key: string): Session | undefined {
  const row = database.first<{ session: string }>('SELECT session FROM agent_sessions WHERE key = ?', key);
  return row && database.parse(getBlob(database, row.session));
}

export function saveSession(database: Database, key: string, session: object): void {
  database.atomically(() =>
    database.run(
      'INSERT OR REPLACE INTO agent_sessions VALUES (?, ?)',
      key,
      putBlob(database, JSON.stringify(session)),
    ),
  );
}

/** A run that did not take place replaces none that did, whose prediction the store still holds. */
export function saveAgentRun(database: Database, run: AgentRun): void {
  database.run(
    `INSERT INTO agent_runs VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET run = excluded.run
     WHERE excluded.run ->> 'ending' != 'not-run' OR run ->> 'ending' = 'not-run'`,
    run.system,
    run.case,
    run.sample,
    JSON.stringify(run),
  );
}

export function readAgentRuns(database: Database): AgentRun[] {
  return database
    .all<{ run: string }>('SELECT run FROM agent_runs ORDER BY system, case_id, sample')
    .map(({ run }) => database.parse(run));
}

export function findTranscript(database: Database, { system, case: id, sample }: CandidateName): string | undefined {
  const query = "SELECT run ->> 'transcript' AS hash FROM agent_runs WHERE system = ? AND case_id = ? AND sample = ?";
  const hash = database.first<{ hash: string | null }>(query, system, id, sample)?.hash;
  return hash ? getBlob(database, hash) : undefined;
}
