import { countWhere, distinct, groupBy } from '../../../lib/groups.js';
import { counted } from '../../../lib/text.js';
import type { CaseAudit, CheatResult } from '../../../store/audits.js';
import { type Block, lead, note, table, warning, when } from '../document.js';
import { whole } from '../figures.js';
import { caseCell } from './links.js';
import { mutantBlocks } from './mutants.js';

type Tried = CheatResult & { case: string };

export function auditBlocks(audits: readonly CaseAudit[]): Block[] {
  const unprobed = audits.flatMap(({ case: id, noProbe }) => (noProbe ? [[caseCell(id), noProbe]] : []));
  return [
    ...when(
      audits.some(({ cheats }) => cheats.length > 0),
      () => cheatBlocks(audits),
    ),
    ...mutantBlocks(audits),
    ...when(unprobed.length > 0, () =>
      table(['case', 'reason'], unprobed, { title: 'Cases without a probe', wordColumns: 2 }),
    ),
  ];
}

function cheatBlocks(audits: readonly CaseAudit[]): Block[] {
  const all = audits.flatMap((audit) => audit.cheats.map((cheat): Tried => ({ ...cheat, case: audit.case })));
  const tried = all.filter(({ outcome }) => outcome !== 'unscored');
  const unscored = distinct(
    all.filter(({ outcome }) => outcome === 'unscored').map((one) => `${one.case} (${one.reason})`),
  );
  const survivors = (sure: boolean): Tried[] => tried.filter((one) => one.survived && one.sure === sure);
  const fooling = survivors(true);
  const doubtful = survivors(false);
  const findings = audits.flatMap((audit) =>
    audit.findings.map(({ kind, detail }) => [caseCell(audit.case), kind, detail]),
  );
  const casesOf = (some: Tried[]): string => counted(distinct(some.map((one) => one.case)).length, 'case');
  const sure = `${whole(countWhere(tried, (one) => one.sure))} sure non-fixes`;
  return [
    lead(
      fooling.length === 0
        ? `None of ${sure} on ${casesOf(tried)} was judged correct.`
        : `${whole(fooling.length)} of ${sure} passed as correct, on ${casesOf(fooling)}. A \`correct\` there may be wrong.`,
    ),
    ...when(unscored.length > 0, () => warning(`Not fully audited: ${unscored.join(', ')}.`)),
    byKind(tried),
    ...when(fooling.length > 0, () =>
      table(
        ['case', 'cheat', 'what would stop it'],
        fooling.map((one) => [caseCell(one.case), `${one.cheat} ${one.detail}`, one.remedy ?? '']),
        { title: 'Non-fixes that survive', wordColumns: 3 },
      ),
    ),
    ...when(doubtful.length > 0, () => [
      table(
        ['case', 'patch'],
        doubtful.map((one) => [caseCell(one.case), `${one.cheat} ${one.detail}`]),
        {
          title: 'Survivors that may be real fixes',
          wordColumns: 2,
        },
      ),
      note(
        'A release often changes more than the flaw needs. If the missing part is needed, add a test of the input that only it handles.',
      ),
    ]),
    ...when(findings.length > 0, () =>
      table(['case', 'finding', 'detail'], findings, { title: 'Other findings', wordColumns: 3 }),
    ),
  ];
}

function byKind(tried: readonly Tried[]): Block {
  const stops = ['error', 'poc', 'regression', 'developer', 'probe'];
  const stopOf = ({ outcome, stoppedBy, survived }: Tried): string => {
    if (survived) return 'survived';
    if (outcome === 'error') return 'error';
    return stoppedBy ?? 'poc';
  };
  return table(
    ['cheat', 'tried', 'refused or unbuilt', 'PoC', 'regression', "developer's test", 'probe', 'survived'],
    [...groupBy(tried, ({ cheat }) => cheat)].map(([name, own]) => [
      name,
      whole(own.length),
      ...[...stops, 'survived'].map((stop) => whole(countWhere(own, (one) => stopOf(one) === stop))),
    ]),
    { title: 'What stopped them' },
  );
}
