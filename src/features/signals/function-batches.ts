import { classifyFault } from '../../engine/verdict/faults.js';
import { type CaseFilter, selectCases } from '../../inputs/cases/filter.js';
import type { Case } from '../../inputs/cases/schema.js';
import { loadSuite } from '../../inputs/cases/suite.js';
import { isCorpus, readCorpus } from '../../inputs/corpora/index.js';
import type { CorpusOptions, FunctionPair } from '../../inputs/corpora/pair.js';
import { readPredictions } from '../../inputs/predictions/readers/index.js';
import { InputError } from '../../lib/errors.js';
import { outlineOf } from '../../runtime/executor/cases.js';
import { onlyForCases, warnOfReplacements } from '../../runtime/executor/entries.js';
import type { ExecutionOptions } from '../../runtime/executor/options.js';
import { type CaseOutline, noteCase } from '../../store/case-records.js';
import { Database, DEFAULT_STORE } from '../../store/database.js';
import { type StagedPrediction, StagedPredictions } from '../../store/staged-predictions.js';
import { TempRowTable } from '../../store/temp-row-table.js';
import {
  type CandidateText,
  type FunctionCase,
  functionCaseOfPair,
  functionCaseOfProject,
  outlineOfPair,
  resolveCandidateText,
} from './function-case.js';

export interface FunctionOptions extends ExecutionOptions, CorpusOptions {
  /** Take each `function` prediction as it is, and do not look for the code in it. */
  verbatim?: boolean;
}

/** One case with all its candidates. */
export interface Batch {
  functionCase: FunctionCase;
  candidates: (CandidateText & { entry: StagedPrediction })[];
}

export interface Batches {
  database: Database;
  /** How many candidates there are in all. */
  total: number;
  /** In the order in which the predictions first name the cases. */
  all: AsyncIterable<Batch>;
}

export interface FunctionSuite {
  everyCase: CaseOutline[];
  selected: CaseOutline[];
  /** Throws when a runnable case's source cannot be had. */
  open(id: string): Promise<FunctionCase>;
}

export async function openFunctionSuite(
  suite: string,
  database: Database,
  options: CorpusOptions & { only?: CaseFilter },
): Promise<FunctionSuite> {
  if (!isCorpus(suite)) {
    const specs = new Map((await loadSuite(suite)).map((spec) => [spec.id, spec]));
    const everyCase = [...specs.values()].map(outlineOf);
    return {
      everyCase,
      selected: selectCases(everyCase, options.only),
      open: (id) => functionCaseOfProject(specs.get(id) as Case),
    };
  }
  const rowTable = new TempRowTable<FunctionPair>(database);
  const everyCase: CaseOutline[] = [];
  await database.temporarily(async () => {
    for await (const pair of readCorpus(suite, options)) {
      rowTable.put(pair.id, pair);
      everyCase.push(outlineOfPair(pair));
    }
  });
  return {
    everyCase,
    selected: selectCases(everyCase, options.only),
    open: async (id) => functionCaseOfPair(rowTable.get(id)),
  };
}

/** Reads a suite of either kind and its predictions, enters the candidates in the store, and hands them out case by case. */
export async function withBatches<T>(
  suite: string,
  predictions: readonly string[],
  options: FunctionOptions,
  use: (batches: Batches) => Promise<T>,
): Promise<T> {
  const { onWarning = (): void => undefined } = options;
  const database = Database.open(options.store ?? DEFAULT_STORE, 'create');
  try {
    const { everyCase, selected, open } = await openFunctionSuite(suite, database, options);
    const staged = await StagedPredictions.read(
      database,
      onlyForCases(selected, readPredictions(predictions, everyCase, onWarning)),
    );
    const total = staged.count();
    const answered = staged.caseIds();
    if (total === 0) throw new InputError('no prediction is for one of the selected cases');
    warnOfReplacements(staged, onWarning);
    database.atomically(() => {
      for (const outline of selected) if (answered.has(outline.id)) noteCase(database, outline);
      staged.enterUnexecuted();
    });

    async function* all(): AsyncGenerator<Batch> {
      for (const id of answered) {
        const functionCase = await open(id).catch((error) =>
          onWarning(`${id} is left out: ${classifyFault(error).detail}`),
        );
        if (!functionCase) continue;
        const candidates: Batch['candidates'] = [];
        for (const entry of staged.entriesOf(id))
          candidates.push({ entry, ...(await resolveCandidateText(functionCase, entry.submission, options.verbatim)) });
        yield { functionCase, candidates };
      }
    }
    return await use({ database, total, all: all() });
  } finally {
    database.close();
  }
}

/** For work that is worth starting only for many candidates. */
export async function* bundled(batches: AsyncIterable<Batch>, candidates: number): AsyncGenerator<Batch[]> {
  let bundle: Batch[] = [];
  let size = 0;
  for await (const batch of batches) {
    bundle.push(batch);
    size += batch.candidates.length + 1;
    if (size < candidates) continue;
    yield bundle;
    bundle = [];
    size = 0;
  }
  if (bundle.length > 0) yield bundle;
}
