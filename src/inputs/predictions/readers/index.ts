import { basename } from 'node:path';
import { InputError, type Place } from '../../../lib/errors.js';
import { readText } from '../../../lib/tables/index.js';
import { counted } from '../../../lib/text.js';
import type { Prediction } from '../prediction.js';
import { type CaseNames, caseMatcher } from './case-matcher.js';
import { defaultSystems } from './default-systems.js';
import { type PredictionEntry, patchSubmission, type Warn } from './entry.js';
import { type InputFile, listInputs } from './inputs.js';
import { sampleNumberer } from './samples.js';
import { lookalikeWarner } from './system-names.js';
import { readTableEntries } from './table-entries.js';
import { countRow, emptyTally, examplesOf, type RowTally } from './tally.js';

export type { CaseNames } from './case-matcher.js';

/**
 * Streams the predictions for `cases` from tables, patch files and folders of patch files, in the order given.
 * No two have the same case, system and sample. Bad input throws `InputError`, possibly after earlier rows.
 *
 * @example
 * const cases = [{ id: 'CVE-2099-0001', aliases: [] }];
 * for await (const prediction of readPredictions(['preds.json'], cases, console.warn)) console.log(prediction.system);
 */
export async function* readPredictions(
  paths: readonly string[],
  cases: readonly CaseNames[],
  warn: (message: string) => void,
): AsyncGenerator<Prediction> {
  const match = caseMatcher(cases);
  const inputs = await listInputs(paths, match, warn);
  const defaultSystem = defaultSystems(
    inputs.flatMap(({ files }) => files),
    warn,
  );
  const numberSample = sampleNumberer();
  const warnOfLookalike = lookalikeWarner(warn);
  const allSkipped = emptyTally();
  let matched = 0;

  for (const { path, files } of inputs) {
    const skipped = emptyTally();
    const duplicates = emptyTally();
    const matchedBefore = matched;
    for (const file of files) {
      for await (const { id, submission, place, ...stated } of readEntries(file, warn)) {
        const caseId = match(id, place);
        if (caseId === undefined) {
          countRow(skipped, JSON.stringify(id));
          countRow(allSkipped, JSON.stringify(id));
          continue;
        }
        const system = stated.system ?? defaultSystem(file);
        warnOfLookalike(system);
        const { sample, duplicate } = numberSample(caseId, system, stated.sample);
        if (duplicate) countRow(duplicates, `${lineOrFileName(place)} as sample ${sample} of ${caseId} by ${system}`);
        matched++;
        yield { case: caseId, system, sample, submission, place };
      }
    }

    if (matched === matchedBefore && skipped.count === 0) warn(`${path}: holds no predictions`);
    warnOfOddRows(path, skipped, duplicates, warn);
  }
  if (matched === 0) throw nothingMatched(paths, allSkipped, cases);
}

function lineOrFileName(place: Place): string {
  return place.line === undefined ? basename(place.file) : `line ${place.line}`;
}

function warnOfOddRows(path: string, skipped: RowTally, duplicates: RowTally, warn: Warn): void {
  if (skipped.count > 0) {
    const predictions = counted(skipped.count, 'prediction');
    warn(`${path}: skipped ${predictions} for cases not in the suite (${examplesOf(skipped)})`);
  }
  if (duplicates.count > 0) {
    warn(`${path}: kept ${counted(duplicates.count, 'duplicate')} as further samples (${examplesOf(duplicates)})`);
  }
}

async function* readEntries({ file, id }: InputFile, warn: Warn): AsyncGenerator<PredictionEntry> {
  if (id === undefined) yield* readTableEntries(file, warn);
  else yield { id, submission: patchSubmission(await readText(file)), place: { file } };
}

function nothingMatched(paths: readonly string[], skipped: RowTally, cases: readonly CaseNames[]): InputError {
  const [file] = paths;
  const place = file !== undefined && paths.length === 1 ? { file } : undefined;
  const within = paths.length > 1 ? ` in any of the ${paths.length} inputs` : '';
  if (skipped.count === 0) return new InputError(`no predictions were found${within}`, place);

  const suite = emptyTally();
  for (const { id } of cases) countRow(suite, JSON.stringify(id));
  const ids = `the predictions have ids ${examplesOf(skipped)}, and the suite has ${examplesOf(suite) || 'no cases'}`;
  return new InputError(`no prediction${within} matches a case: ${ids}`, place);
}
