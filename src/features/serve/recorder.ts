import type { Case } from '../../inputs/cases/schema.js';
import type { Submission } from '../../inputs/predictions/prediction.js';
import { outlineOf } from '../../runtime/executor/cases.js';
import type { ControlsResult } from '../../runtime/executor/executor.js';
import { type CandidateRecord, type GradedCandidate, saveCandidate } from '../../store/candidate-records.js';
import { saveConditions, saveOutline } from '../../store/case-records.js';
import type { Database } from '../../store/database.js';
import { type RunSettings, saveRun } from '../../store/runs.js';
import { enterSystem, nextSample } from '../../store/served-candidates.js';
import { enterOne } from '../../store/staged-predictions.js';

/** A graded candidate, which may lack its number yet. */
export interface Judged {
  case: string;
  system: string;
  sample: number | undefined;
  submission: Submission;
  graded: GradedCandidate & { cached: boolean };
}

export type Recorded = CandidateRecord & { cached: boolean };

/** Writes a server's verdicts to the store as one run, so that `report` and `show` read them like those of `run`. */
export class Recorder {
  readonly #run: number;
  readonly #caseIds: string[];

  constructor(
    private readonly database: Database,
    settings: RunSettings,
    cases: readonly Case[],
  ) {
    this.#caseIds = cases.map(({ id }) => id);
    this.#run = database.atomically(() => {
      for (const spec of cases) saveOutline(database, outlineOf(spec));
      return saveRun(database, settings);
    });
  }

  saveCase({ id }: Case, known: NonNullable<ControlsResult['known']>): void {
    saveConditions(this.database, id, known);
  }

  /** In one transaction, so that servers which share a store never give one number to two candidates. */
  saveCandidates(request: readonly Judged[]): Recorded[] {
    const taken = new Set<string>();
    return this.database.atomically(() => request.map((judged) => this.#save(judged, this.#number(judged, taken))));
  }

  /** As in one `run`, no prediction of a request replaces another. */
  #number(judged: Judged, taken: Set<string>): number {
    const nameWith = (sample: number): string => JSON.stringify([judged.case, judged.system, sample]);
    const wanted = judged.sample;
    const sample = wanted === undefined || taken.has(nameWith(wanted)) ? nextSample(this.database, judged) : wanted;
    taken.add(nameWith(sample));
    return sample;
  }

  #save({ case: id, system, submission, graded }: Judged, sample: number): Recorded {
    const { database } = this;
    const name = { case: id, system, sample };
    const { submissionHash } = enterOne(database, name, submission);
    enterSystem(database, this.#run, system, this.#caseIds);
    saveCandidate(database, this.#run, { ...name, submission, submissionHash }, graded);
    // A record names its diff by a hash, and no answer shows the diff.
    return { ...name, ...graded, diff: undefined, run: this.#run, submission: submissionHash };
  }
}
