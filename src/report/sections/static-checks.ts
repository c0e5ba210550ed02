import type { Study } from '../../analysis/study.js';
import { CAUSES } from '../../compile/harness.js';
import { clusteredRate } from '../../stats/rate.js';
import { readSignals } from '../../store/signals.js';
import { BASELINE, COMPILES, SCANS } from '../../store/static-signals.js';
import { byText, countWhere, distinct, groupBy } from '../../support/groups.js';
import { note, type Section, table } from '../document.js';
import { percent, percentWithInterval, whole } from '../figures.js';

const STATUSES = ['removed', 'remains', 'introduced', 'silent', 'unparsed'] as const;

export function compileSection(study: Study): Section | undefined {
  const all = [...readSignals(study.database, COMPILES)];
  const ofDevelopers = new Map(
    all
      .filter(({ system }) => system.startsWith(BASELINE))
      .map((one) => [`${one.source} ${one.case}`, one.value.compiles]),
  );
  const signals = all.filter((one) => study.covers(one) && !one.system.startsWith(BASELINE));
  if (signals.length === 0) return undefined;
  const rows = [...groupBy(signals, ({ system, source }) => `${system}\0${source}`)]
    .sort(([a], [b]) => byText(a, b))
    .map(([key, own]) => {
      const cases = [...groupBy(own, (one) => `${one.source} ${one.case}`)];
      const rate = clusteredRate(
        cases.map(([, samples]) => ({
          successes: countWhere(samples, ({ value }) => value.compiles),
          samples: samples.length,
        })),
      );
      const reference = countWhere(cases, ([id]) => ofDevelopers.get(id) === true) / cases.length;
      const causes = CAUSES.map((cause) => whole(countWhere(own, ({ value }) => value.cause === cause)));
      return [...key.split('\0'), whole(own.length), percentWithInterval(rate), percent(reference), ...causes];
    });
  return {
    id: 'compile',
    title: 'Compiling the functions on their own',
    blocks: [
      table(['system', 'harness', 'samples', 'compile (95% interval)', "developer's fix", ...CAUSES], rows, {
        wordColumns: 2,
      }),
      note(
        `With ${distinct(signals.map(({ value }) => value.toolchain)).join('; ')}. Malformed and not-code are the model's fault; missing-context, toolchain and lost-return-type are not. Where the developer's own fix fails, the rate measures the harness.`,
      ),
    ],
  };
}

export function scanSection(study: Study): Section | undefined {
  const systems = groupBy([...readSignals(study.database, SCANS)].filter(study.covers), ({ system }) => system);
  if (systems.size === 0) return undefined;
  const rows = [...systems].map(([system, own]) => [
    system,
    ...STATUSES.map((status) => whole(countWhere(own, ({ value }) => value.status === status))),
  ]);
  return {
    id: 'semgrep',
    title: "Semgrep's findings, before and after",
    blocks: [
      table(['system', ...STATUSES], rows),
      note(
        'Silent: no rule matches the vulnerable function. Unparsed is not clean. Deleting the code removes a finding too.',
      ),
    ],
  };
}
