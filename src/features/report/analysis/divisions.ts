import { basename } from 'node:path';
import { certainDay } from '../../../lib/dates.js';
import { InputError } from '../../../lib/errors.js';
import { byText, countBy, distinct } from '../../../lib/groups.js';
import { findName } from '../../../lib/names.js';
import type { Estimate } from '../../../lib/stats/estimate.js';
import { type Drop, readDrops, readFacts } from '../../../store/facts.js';
import type { Metric } from '../../../store/static-results.js';
import { asEstimate, isCorrect, rateOf } from './rates.js';
import { summariseScores } from './score-summary.js';
import { allSystems, isHeadline, type Study } from './study.js';

/** One system's figures on one side of a division. */
export interface SideFigures {
  system: string;
  side: string;
  samples: number;
  figures: Partial<Record<Metric | 'correct', Estimate>>;
}

/** The cases, divided by something that should not matter to an honest score. */
export interface Division {
  title: string;
  rows: SideFigures[];
}

type Candidate = Parameters<Study['covers']>[0];

export function divideCases(study: Study, cutoffs: readonly string[]): Division[] {
  const ofFacts = (title: string, facts: ReadonlyMap<string, boolean>, sides: [string, string]): Division =>
    divide(study, title, sides, ({ case: id }) => (facts.has(id) ? sides[Number(facts.get(id))] : undefined));
  const overlaps = readFacts(study.database, 'overlap');
  const names = countBy(overlaps.keys(), (path) => basename(path));
  const nameOf = (path: string): string => (names.get(basename(path)) === 1 ? basename(path) : path);
  return [
    ...[...overlaps].map(([train, facts]) =>
      ofFacts(`By overlap with ${nameOf(train)}`, facts, ['clean', 'overlapping']),
    ),
    ...[...readFacts(study.database, 'context').values()].map((facts) =>
      ofFacts('By whether the fix needs names from outside the function', facts, ['function alone', 'needs context']),
    ),
    ...(cutoffs.length > 0 ? [byCutoff(study, cutoffs)] : []),
  ].filter(({ rows }) => rows.length > 0);
}

export function selectDrops({ database, wants }: Study): Drop[] {
  return readDrops(database).filter(({ system }) => wants(system));
}

function byCutoff(study: Study, cutoffs: readonly string[]): Division {
  const days = new Map(cutoffs.map((cutoff) => parseCutoff(cutoff, study)));
  const sides = ['up to it', 'after it', 'no clear date'];
  return divide(study, `By the training cut-off (${cutoffs.join(', ')})`, sides, ({ case: id, system }) => {
    const cutoff = days.get(system) ?? days.get(undefined);
    if (!cutoff) return undefined;
    const disclosed = study.cases.get(id)?.disclosed;
    if (!disclosed) return 'no clear date';
    return disclosed > cutoff ? 'after it' : 'up to it';
  });
}

/** `[system=]date`. Without a system, the date is for all systems that have none of their own. */
function parseCutoff(cutoff: string, study: Study): [system: string | undefined, day: string] {
  const [, system, written = ''] = /^(?:(.+)=)?(.*)$/s.exec(cutoff) ?? [];
  // A model's card gives a month, and the model may have seen all of it.
  const day = /^\d{4}-(0[1-9]|1[0-2])$/.test(written) ? `${written}-31` : certainDay(written);
  if (!day) {
    throw new InputError(`--cutoff: ${JSON.stringify(written)} is no clear date; write it like 2024-06-30 or 2024-06`);
  }
  return [system && findName('system', system, allSystems(study.database)), day];
}

function divide(
  study: Study,
  title: string,
  sides: readonly string[],
  sideOf: (candidate: Candidate) => string | undefined,
): Division {
  const rows = sides.flatMap((side) => {
    const covers = (candidate: Candidate): boolean => study.covers(candidate) && sideOf(candidate) === side;
    const scores = summariseScores({ ...study, covers }).filter(({ isBaseline }) => !isBaseline);
    return distinct([...study.systems.keys(), ...scores.map(({ system }) => system)]).flatMap(
      (system): SideFigures[] => {
        const attempts = (study.systems.get(system) ?? []).filter(
          (one) => isHeadline(one) && sideOf({ case: one.spec.id, system }) === side,
        );
        const scored = scores.find((summary) => summary.system === system);
        const executed = attempts.reduce((sum, { results }) => sum + Math.max(1, results.length), 0);
        const figures = {
          ...(executed > 0 && { correct: asEstimate(rateOf(attempts, isCorrect)) }),
          ...scored?.perSample,
        };
        return executed > 0 || scored ? [{ system, side, samples: executed || (scored?.samples ?? 0), figures }] : [];
      },
    );
  });
  return { title, rows: rows.sort((a, b) => byText(a.system, b.system)) };
}
