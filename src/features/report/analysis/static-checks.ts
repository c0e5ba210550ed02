import { byText, countBy, countWhere, distinct, groupBy, recordOf } from '../../../lib/groups.js';
import type { Estimate } from '../../../lib/stats/estimate.js';
import { readSignals } from '../../../store/signals.js';
import { CAUSES, type Scanned } from '../../../store/static-results.js';
import { BASELINE, COMPILES, SCANS } from '../../../store/static-signals.js';
import { rateByCase } from './rates.js';
import type { Study } from './study.js';

/** One system under one harness. */
export interface CompileRate {
  system: string;
  harness: string;
  samples: number;
  rate: Estimate;
  /** The rate of the developers' fixes, on the same cases. */
  reference: number;
  causes: Record<(typeof CAUSES)[number], number>;
  toolchains: string[];
}

export interface ScanCounts {
  system: string;
  statuses: Map<Scanned['status'], number>;
}

export function computeCompileRates(study: Study): CompileRate[] {
  const all = [...readSignals(study.database, COMPILES)];
  const ofDevelopers = new Map(
    all
      .filter(({ system }) => system.startsWith(BASELINE))
      .map((one) => [`${one.source} ${one.case}`, one.value.compiles]),
  );
  const signals = all.filter((one) => study.covers(one) && !one.system.startsWith(BASELINE));
  return [...groupBy(signals, ({ system, source }) => `${system}\0${source}`)]
    .sort(([a], [b]) => byText(a, b))
    .map(([key, own]) => {
      const [system = '', harness = ''] = key.split('\0');
      const cases = distinct(own.map((one) => one.case));
      return {
        system,
        harness,
        samples: own.length,
        rate: rateByCase(own, ({ value }) => value.compiles),
        reference: countWhere(cases, (id) => ofDevelopers.get(`${harness} ${id}`) === true) / cases.length,
        causes: recordOf(CAUSES, (cause) => countWhere(own, ({ value }) => value.cause === cause)),
        toolchains: distinct(own.map(({ value }) => value.toolchain)),
      };
    });
}

export function countScans(study: Study): ScanCounts[] {
  const systems = groupBy([...readSignals(study.database, SCANS)].filter(study.covers), ({ system }) => system);
  return [...systems].map(([system, own]) => ({ system, statuses: countBy(own, ({ value }) => value.status) }));
}
