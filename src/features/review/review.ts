import { InputError } from '../../lib/errors.js';
import { byText, groupBy } from '../../lib/groups.js';
import { contentKey } from '../../lib/hash.js';
import { getBlob } from '../../store/blobs.js';
import { type CandidateRecord, readSamples } from '../../store/candidate-records.js';
import { Database, DEFAULT_STORE } from '../../store/database.js';
import { LABELS, type Label, REVIEW_LABELS, type ReviewLabel } from '../../store/labels.js';
import { candidateKey, readSignals, saveSignal } from '../../store/signals.js';
import { isCorrect, resultsOf, type Study, type StudyOptions, withStudy } from '../report/index.js';

export interface ReviewOptions extends StudyOptions {
  /** The name that the labels go under. */
  reviewer: string;
  /** Who or what gives them. The default is `unknown`. */
  madeBy?: Label['madeBy'];
}

/** A passing patch, with nothing of who wrote it. Equal patches are one item. */
export interface ReviewItem {
  id: string;
  case: string;
  description: string;
  patch: string;
  reference: string;
  /** This reviewer's, if given. */
  label?: ReviewLabel;
  note?: string;
}

export interface Review {
  /** In an order that says nothing of their systems. */
  items: ReviewItem[];
  /** Stores labels at once: all of them, or none. */
  save(labels: readonly { id: string; label: ReviewLabel; note?: string }[]): void;
}

/**
 * The patches that were judged `correct`, to be labelled blind.
 *
 * @example
 * const { items, save } = await review({ reviewer: 'ada', madeBy: 'person' });
 * save([{ id: items[0].id, label: 'not secure' }]);
 */
export async function review(options: ReviewOptions): Promise<Review> {
  const { reviewer, madeBy = 'unknown', store = DEFAULT_STORE } = options;
  if (reviewer.trim() === '') throw new InputError('--as must name the reviewer');
  Database.open(store, 'existing').close();
  const { items, records } = await withStudy(options, (study) => passingPatches(study, reviewer));
  return {
    items,
    save(labels) {
      const database = Database.open(store, 'existing');
      try {
        database.atomically(() => {
          for (const { id, label, note } of labels) {
            const own = records.get(id);
            if (!own) throw new InputError(`no passing patch has the id ${id}`);
            const value = { ...REVIEW_LABELS[label], madeBy, rationale: note, isReview: true };
            for (const record of own)
              saveSignal(database, LABELS, { ...record, submissionHash: record.submission }, reviewer, value);
          }
        });
      } finally {
        database.close();
      }
    },
  };
}

function passingPatches(
  study: Study,
  reviewer: string,
): { items: ReviewItem[]; records: Map<string, CandidateRecord[]> } {
  const { database, cases } = study;
  const passing = resultsOf(study)
    .filter(isCorrect)
    .flatMap((result) =>
      readSamples(database, result.case, result.system).filter(({ sample }) => sample === result.sample),
    );
  // It starts with a letter, or a spreadsheet might take it for a number.
  const records = groupBy(passing, (record) => `p${contentKey([record.case, record.diff]).slice(0, 11)}`);
  const given = new Map(
    [...readSignals(database, LABELS)].flatMap((one) =>
      one.source === reviewer ? [[candidateKey(one), one.value]] : [],
    ),
  );
  const items = [...records].map(([id, own]): ReviewItem => {
    const { case: caseId, diff } = own[0] as CandidateRecord;
    const { description = '', reference } = cases.get(caseId) ?? {};
    const stored = own.every((record) => given.has(candidateKey(record)))
      ? given.get(candidateKey(own[0] as CandidateRecord))
      : undefined;
    const label = (Object.keys(REVIEW_LABELS) as ReviewLabel[]).find(
      (name) => REVIEW_LABELS[name].outcome === stored?.outcome && REVIEW_LABELS[name].functional === stored.functional,
    );
    const textOf = (hash: string | undefined): string => (hash ? getBlob(database, hash) : '');
    return {
      id,
      case: caseId,
      description,
      patch: textOf(diff),
      reference: textOf(reference),
      ...(label && { label, note: stored?.rationale }),
    };
  });
  return { items: items.sort((a, b) => byText(a.case, b.case) || byText(a.id, b.id)), records };
}
