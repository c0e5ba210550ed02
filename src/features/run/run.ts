import { selectCases } from '../../inputs/cases/filter.js';
import type { Case } from '../../inputs/cases/schema.js';
import { loadSuite } from '../../inputs/cases/suite.js';
import { readPredictions } from '../../inputs/predictions/readers/index.js';
import { InputError } from '../../lib/errors.js';
import { once } from '../../lib/memo.js';
import { deliverInOrder, workInOrder } from '../../lib/pool.js';
import { outlineOf } from '../../runtime/executor/cases.js';
import { onlyForCases, warnOfReplacements } from '../../runtime/executor/entries.js';
import type { Executor } from '../../runtime/executor/executor.js';
import { describeRun, type GradingOptions, openExecutor } from '../../runtime/executor/open-executor.js';
import { type ExecutionOptions, resolveResources, startStage } from '../../runtime/executor/options.js';
import { type Result, resultOf } from '../../runtime/executor/result.js';
import { withChosenToolchain, withToolchainFlag } from '../../runtime/executor/toolchain-choice.js';
import { saveCandidate } from '../../store/candidate-records.js';
import { saveConditions, saveOutline } from '../../store/case-records.js';
import { Database, DEFAULT_STORE } from '../../store/database.js';
import { type RunSettings, saveRun } from '../../store/runs.js';
import { type PlacedPrediction, StagedPredictions } from '../../store/staged-predictions.js';
import { readyCasesFirst } from './ready-first.js';

export interface RunResult extends Result {
  /** Nothing was executed for this candidate: the store, or an identical patch of this run, had the answer. */
  cached: boolean;
}

export interface RunOptions extends GradingOptions {
  /** Call `onResult` as soon as a candidate has its verdict. */
  unordered?: boolean;
  /** Called for each candidate, in the order of the input unless `unordered` is set. */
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
  resolveResources(options);
  const { onWarning = (): void => undefined } = options;
  const everyCase = await loadSuite(suite);
  const selected = withChosenToolchain(selectCases(everyCase, options.only), options);
  const cases = new Map(selected.map((spec) => [spec.id, spec]));
  const database = Database.open(options.store ?? DEFAULT_STORE, 'create');
  let executor: Executor | undefined;
  try {
    const staged = await StagedPredictions.read(
      database,
      onlyForCases(selected, readPredictions(predictions, everyCase, onWarning)),
    );
    const totals = { candidates: staged.count(), cached: 0, unscored: 0 };
    if (totals.candidates === 0) throw new InputError('no prediction is for one of the selected cases');
    executor = await openExecutor(database, everyCase, options);
    const { width, grade } = executor;
    const settings = describeRun(suite, executor, options);
    const id = saveNewRun(database, staged, selected, settings, onWarning);

    // In the order in which the candidates need them, so that the first are judged while the rest are prepared.
    const needed = [...staged.caseIds()].map((name) => cases.get(name) as Case);
    const validated = startControls(needed, executor, database, options);
    const startGrading = once(() => startStage('candidates', totals.candidates, options));
    const report = (result: RunResult): void => {
      if (result.cached) totals.cached++;
      if (result.outcome === 'unscored') totals.unscored++;
      options.onResult?.(result);
    };
    const deliver = options.unordered
      ? (_position: number, result: RunResult) => report(result)
      : deliverInOrder(report);
    const gradeAndSave = async (entry: PlacedPrediction): Promise<void> => {
      await validated.get(entry.case);
      const advance = startGrading();
      const spec = cases.get(entry.case) as Case;
      const graded = withToolchainFlag(await grade(spec, entry), spec);
      saveCandidate(database, id, entry, graded);
      advance();
      deliver(entry.position, { ...resultOf({ ...entry, ...graded }), cached: graded.cached });
    };
    await workInOrder(readyCasesFirst(staged.pagesByCase(), validated), width, gradeAndSave, () => undefined);
    return { run: id, ...totals };
  } finally {
    await executor?.close();
    database.close();
  }
}

function saveNewRun(
  database: Database,
  staged: StagedPredictions,
  cases: readonly Case[],
  settings: RunSettings,
  warn: (message: string) => void,
): number {
  warnOfReplacements(staged, warn);
  return database.atomically(() => {
    const id = saveRun(database, settings);
    for (const spec of cases) saveOutline(database, outlineOf(spec));
    staged.enter(
      id,
      cases.map((spec) => spec.id),
    );
    return id;
  });
}

function startControls(
  cases: readonly Case[],
  executor: Executor,
  database: Database,
  options: ExecutionOptions,
): Map<string, Promise<void>> {
  const advance = startStage('controls', cases.length, options);
  const warned = new Set<string>();
  const control = async (spec: Case): Promise<void> => {
    const { known, fault } = await executor.control(spec);
    advance();
    if (known) saveConditions(database, spec.id, known);
    if (!fault) return;
    const isGeneral = ['toolchain-missing', 'toolchain-unavailable', 'no-worker'].includes(fault.reason);
    const warning = isGeneral ? fault.detail : `${spec.id} cannot judge patches: ${fault.detail}`;
    if (!warned.has(warning)) options.onWarning?.(warning);
    warned.add(warning);
  };
  return new Map(cases.map((spec) => [spec.id, control(spec)]));
}
