import { renderDiff } from '../candidates/diff/index.js';
import { readPredictions } from '../candidates/readers/index.js';
import { selectCases } from '../cases/filter.js';
import type { Case } from '../cases/schema.js';
import { lastingName, loadSuite } from '../cases/suite.js';
import { GRADER_VERSION } from '../execution/evidence.js';
import { workInOrder } from '../queue/pool.js';
import { Sandbox } from '../sandbox/sandbox.js';
import { FIXED_ENVIRONMENT } from '../sandbox/walls.js';
import { saveCandidate } from '../store/candidate-records.js';
import { saveConditions, saveOutline } from '../store/case-records.js';
import { Database, DEFAULT_STORE } from '../store/database.js';
import { type Entry, Intake } from '../store/intake.js';
import { type RunSettings, saveRun } from '../store/runs.js';
import { InputError } from '../support/errors.js';
import { VERSION } from '../support/installation.js';
import { Assayer } from './assayer.js';
import { outlineOf } from './cases.js';
import { warnOfReplacements, within } from './entries.js';
import { type ExecutionOptions, resolveResources, startStage } from './options.js';
import { type Result, resultOf } from './result.js';
import { conditionsOf, establish, type Standing } from './standing.js';

export interface RunResult extends Result {
  /** Nothing was executed for this candidate: the store, or an identical patch of this run, had the answer. */
  cached: boolean;
}

export interface RunOptions extends ExecutionOptions {
  /** Refuse a patch that needs any repair of its packaging. */
  strict?: boolean;
  /** Run every phase, whatever fails. */
  allPhases?: boolean;
  /** Called for each candidate, in the order of the input. */
  onResult?: (result: RunResult) => void;
}

export interface RunTotals {
  /** Narrows a report to this run. */
  run: number;
  candidates: number;
  cached: number;
  unscored: number;
}

/**
 * Judges each prediction by running it in a sandbox, and keeps the evidence in the store.
 * Throws `InputError` before anything runs, and `MachineError` when there is no sandbox.
 *
 * @example
 * await run('bundled', ['preds.jsonl'], { onResult: (result) => console.log(result.case, result.outcome) });
 */
export async function run(suite: string, predictions: readonly string[], options: RunOptions = {}): Promise<RunTotals> {
  const { jobs, limits } = resolveResources(options);
  const { strict = false, allPhases = false, onWarning = (): void => undefined } = options;
  const everyCase = await loadSuite(suite);
  const cases = selectCases(everyCase, options.only);
  const database = Database.open(options.store ?? DEFAULT_STORE, 'create');
  try {
    const intake = await Intake.read(database, within(cases, readPredictions(predictions, everyCase, onWarning)));
    const totals = { candidates: intake.count(), cached: 0, unscored: 0 };
    if (totals.candidates === 0) throw new InputError('no prediction is for one of the selected cases');
    const sandbox = await Sandbox.open(limits, [database.folder, ...everyCase.map(({ folder }) => folder)]);
    const { version, overlay } = sandbox.features;
    const versions = { version: VERSION, graderVersion: GRADER_VERSION, sandbox: { version, overlay } };
    const settings = {
      ...versions,
      suite: lastingName(suite),
      strict,
      allPhases,
      jobs,
      limits,
      environment: FIXED_ENVIRONMENT,
    };
    const id = enter(database, intake, cases, settings, onWarning);

    const answered = intake.caseIds();
    const needed = cases.filter((spec) => answered.has(spec.id));
    const standings = await establishAll(needed, sandbox, database, { ...options, jobs });

    const assayer = new Assayer(database, { strict, allPhases });
    const advance = startStage('candidates', totals.candidates, options);
    const assay = async (entry: Entry): Promise<RunResult> => {
      const assayed = await assayer.assay(entry, standings.get(entry.case) as Standing);
      saveCandidate(database, id, entry, assayed);
      advance();
      return { ...resultOf({ ...entry, ...assayed }), cached: assayed.cached };
    };
    await workInOrder(intake.entries(), jobs, assay, (result) => {
      if (result.cached) totals.cached++;
      if (result.outcome === 'unscored') totals.unscored++;
      options.onResult?.(result);
    });
    return { run: id, ...totals };
  } finally {
    database.close();
  }
}

function enter(
  database: Database,
  intake: Intake,
  cases: readonly Case[],
  settings: RunSettings,
  warn: (message: string) => void,
): number {
  warnOfReplacements(intake, warn);
  return database.atomically(() => {
    const id = saveRun(database, settings);
    for (const spec of cases) saveOutline(database, outlineOf(spec));
    intake.enter(
      id,
      cases.map((spec) => spec.id),
    );
    return id;
  });
}

async function establishAll(
  cases: readonly Case[],
  sandbox: Sandbox,
  database: Database,
  options: ExecutionOptions & { jobs: number },
): Promise<Map<string, Standing>> {
  const standings = new Map<string, Standing>();
  const advance = startStage('controls', cases.length, options);
  const advised = new Set<string>();
  const work = async (spec: Case): Promise<[string, Standing]> => [
    spec.id,
    await establish(spec, sandbox, database, 'reuse').finally(advance),
  ];
  await workInOrder(cases, options.jobs, work, ([id, standing]) => {
    standings.set(id, standing);
    const { subject, fault } = standing;
    if (subject) {
      const conditions = standing.fault ? undefined : conditionsOf(standing);
      const referenceDiff = renderDiff(subject.reference.changes);
      saveConditions(database, id, { digest: subject.digest, conditions, referenceDiff });
    }
    if (!fault) return;
    const warning = fault.reason === 'toolchain-missing' ? fault.detail : `${id} cannot judge patches: ${fault.detail}`;
    if (!advised.has(warning)) options.onWarning?.(warning);
    advised.add(warning);
  });
  return standings;
}
