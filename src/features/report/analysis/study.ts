import { type CaseFilter, selectCases } from '../../../inputs/cases/filter.js';
import { findName } from '../../../lib/names.js';
import type { StoreOptions } from '../../../runtime/executor/options.js';
import { type Result, resultOf } from '../../../runtime/executor/result.js';
import { type OwnPrices, readStorePrices } from '../../../runtime/models/prices.js';
import { readCandidates } from '../../../store/candidate-records.js';
import { type CaseRecord, readCases } from '../../../store/case-records.js';
import { Database, DEFAULT_STORE } from '../../../store/database.js';
import { type RunRecord, readEntrants, readRuns } from '../../../store/runs.js';
import { candidateKey } from '../../../store/signals.js';

export interface StudyOptions extends StoreOptions {
  only?: CaseFilter;
  /** Only these systems. */
  systems?: readonly string[];
  /** Only what this run handed in. */
  run?: number;
}

/** One system's samples for one case. There are none where its prediction is missing. */
export interface Attempts {
  spec: CaseRecord;
  results: Result[];
}

/** The part of a store that a report is about. */
export interface Study {
  database: Database;
  cases: Map<string, CaseRecord>;
  /** For each system that was run, every case that it was to answer. */
  systems: Map<string, Attempts[]>;
  runs: RunRecord[];
  /** The store's own. */
  prices: OwnPrices;
  /** Whether the user asked about this system. */
  wants(system: string): boolean;
  /** Whether a candidate, executed or not, belongs to the study. Without `sample`, whether one of that name can. */
  covers(candidate: { case: string; system: string; sample?: number }): boolean;
}

/** Reads one snapshot, so that totals add up while a run is still writing. */
export async function withStudy<T>(options: StudyOptions, use: (study: Study) => T | Promise<T>): Promise<T> {
  const database = Database.openOrEmpty(options.store ?? DEFAULT_STORE);
  try {
    database.script('BEGIN');
    return await use({ ...readStudy(database, options), prices: await readStorePrices(database.folder) });
  } finally {
    database.close();
  }
}

/** Without a regression check a patch that breaks everything passes, so such a case stays out of the headline. */
export function isHeadline({ spec }: Pick<Attempts, 'spec'>): boolean {
  return spec.checks.includes('regression');
}

export function resultsOf({ systems }: Study): Result[] {
  return [...systems.values()].flatMap((attempts) => attempts.flatMap(({ results }) => results));
}

/** The results that the rates rest on. */
export function headlineResults({ systems }: Study): Result[] {
  return [...systems.values()].flat().flatMap((attempts) => (isHeadline(attempts) ? attempts.results : []));
}

/**
 * The verdicts that a cheaper signal may be measured against, by candidate key. A PoC-only case gives none: execution
 * cannot see an over-fix there, and its failures alone would be a biased sample.
 */
export function collectGroundTruth(study: Study): Map<string, Result> {
  const results = headlineResults(study);
  return new Map(results.flatMap((result) => (result.outcome === 'unscored' ? [] : [[candidateKey(result), result]])));
}

/** Whether the case can be run, and has no regression check. */
export function isPocOnly({ cases }: Study, id: string): boolean {
  const spec = cases.get(id);
  return spec !== undefined && spec.checks.length > 0 && !isHeadline({ spec });
}

function readStudy(database: Database, { only, systems: typed = [], run }: StudyOptions): Omit<Study, 'prices'> {
  const stored = readCases(database);
  const selected = new Map((stored.length > 0 ? selectCases(stored, only) : []).map((spec) => [spec.id, spec]));
  const known = typed.length > 0 ? allSystems(database) : [];
  const wanted = new Set(typed.map((name) => findName('system', name, known)));
  const isNamed = (system: string): boolean => wanted.size === 0 || wanted.has(system);

  const grid = new Map<string, Map<string, Attempts>>();
  for (const [system, ids] of readEntrants(database, run)) {
    const specs = isNamed(system) ? ids.flatMap((id) => selected.get(id) ?? []) : [];
    if (specs.length > 0) grid.set(system, new Map(specs.map((spec) => [spec.id, { spec, results: [] }])));
  }
  const runIds = new Set<number>();
  for (const record of readCandidates(database, run)) {
    const attempts = grid.get(record.system)?.get(record.case);
    if (!attempts) continue;
    attempts.results.push(resultOf(record));
    runIds.add(record.run);
  }
  return {
    database,
    systems: new Map([...grid].map(([system, attempts]) => [system, [...attempts.values()]])),
    runs: readRuns(database).filter(({ id }) => runIds.has(id)),
    ...(run === undefined
      ? { cases: selected, wants: isNamed, covers: (one) => selected.has(one.case) && isNamed(one.system) }
      : scopeOfRun(selected, grid)),
  };
}

/** Other evidence belongs to no run, so it goes by the candidates that the run handed in. */
function scopeOfRun(
  cases: Study['cases'],
  grid: ReadonlyMap<string, ReadonlyMap<string, Attempts>>,
): Pick<Study, 'cases' | 'wants' | 'covers'> {
  const entrants = [...grid.values()];
  return {
    cases: new Map([...cases].filter(([id]) => entrants.some((attempts) => attempts.has(id)))),
    wants: (system) => grid.has(system),
    covers: ({ case: id, system, sample }) =>
      (grid.get(system)?.get(id)?.results ?? []).some((result) => result.sample === (sample ?? result.sample)),
  };
}

export function allSystems(database: Database): string[] {
  return database
    .all<{ system: string }>('SELECT system FROM candidates UNION SELECT system FROM agent_runs')
    .map(({ system }) => system);
}
