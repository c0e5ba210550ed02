import { countWhere } from '../../../lib/groups.js';
import { counted } from '../../../lib/text.js';
import { type CaseAudit, readAudits } from '../../../store/audits.js';
import type { CaseSummary } from '../analysis/cases.js';
import { measureStrength, type Strength } from '../analysis/strength.js';
import type { Study } from '../analysis/study.js';
import { type Block, lead, type Section, table, when } from '../document.js';
import { whole } from '../figures.js';
import { auditBlocks } from './audit.js';
import { caseCell } from './links.js';

const FIRST_ROWS = 10;
const AUDIT_ROWS = 20;

export function strengthSection(study: Study, cases: readonly CaseSummary[]): Section | undefined {
  const audits = readAudits(study.database).filter((audit) => study.cases.has(audit.case));
  if (audits.length + cases.length === 0) return undefined;
  const details = auditBlocks(audits).map((block) =>
    block.kind === 'table' ? { ...block, firstRows: AUDIT_ROWS } : block,
  );
  return {
    id: 'audit',
    title: 'How strong are the cases?',
    blocks: [
      ...when(cases.length > 0, () => [lead(describeChecks(cases)), strengthTable(cases)]),
      ...when(cases.length === 0 && !opensWithAnswer(details), () => lead(describeUnfinished(audits))),
      ...details,
    ],
  };
}

function opensWithAnswer([first]: readonly Block[]): boolean {
  return first?.kind === 'text' && first.tone === 'lead';
}

function describeUnfinished(audits: readonly CaseAudit[]): string {
  return `That is not known: the audit of ${counted(audits.length, 'case')} gave no score.`;
}

function describeChecks(cases: readonly CaseSummary[]): string {
  const having = (check: CaseSummary['spec']['checks'][number]): string => {
    const count = countWhere(cases, ({ spec }) => spec.checks.includes(check));
    if (count === cases.length) return 'every case';
    return count === 0 ? 'no case' : `${whole(count)} of the ${whole(cases.length)} cases`;
  };
  const checks = `regression tests in ${having('regression')}, a developer's test in ${having('developer')} and a probe in ${having('probe')}`;
  return `${describeAudited(cases)} Besides the PoC, there are ${checks}.`;
}

function describeAudited(cases: readonly CaseSummary[]): string {
  const audited = cases.map(measureStrength).filter(({ nonFixes, mutants }) => nonFixes ?? mutants);
  if (audited.length === 0)
    return 'No audit has tried wrong patches on these cases, so a correct verdict means only that their checks pass.';
  const fooled = countWhere(audited, ({ nonFixes }) => (nonFixes?.survived ?? 0) > 0);
  const lenient = countWhere(audited, ({ mutants }) => mutants !== undefined && mutants.rejected < mutants.tried);
  const results = [];
  if (audited.some(({ nonFixes }) => nonFixes)) results.push(`${fooled || 'none'} let non-fixes through`);
  if (audited.some(({ mutants }) => mutants)) results.push(`${lenient || 'none'} let mutants through`);
  return `An audit tried wrong patches on ${counted(audited.length, 'case')}, of which ${results.join(' and ')}.`;
}

function strengthTable(cases: readonly CaseSummary[]): Block {
  const measured = cases.map((one) => ({ spec: one.spec, ...measureStrength(one) }));
  const testsOf = ({ requiredTests }: Strength): number => requiredTests ?? Number.MAX_SAFE_INTEGER;
  measured.sort((a, b) => shareLetThrough(b) - shareLetThrough(a) || testsOf(a) - testsOf(b));
  const isAudited = measured.some(({ nonFixes, mutants }) => nonFixes ?? mutants);
  const head = ['case', 'project', 'required tests', 'probe inputs'];
  if (isAudited) head.push('non-fixes rejected', 'mutants rejected');
  const known = (count: number | undefined): string => (count === undefined ? 'not known' : whole(count));
  const rows = measured.map(({ spec, requiredTests, probeInputs, nonFixes, mutants }) => {
    const row = [caseCell(spec.id), spec.project ?? '', known(requiredTests), known(probeInputs)];
    if (!isAudited) return row;
    row.push(nonFixes ? `${nonFixes.tried - nonFixes.survived} of ${nonFixes.tried}` : 'not audited');
    row.push(mutants ? `${mutants.rejected} of ${mutants.tried}` : 'not audited');
    return row;
  });
  const title = isAudited ? 'The audited cases first, from the weakest' : 'The cases with the fewest tests first';
  return table(head, rows, { title, wordColumns: 2, firstRows: FIRST_ROWS });
}

/** A non-fix that passes outweighs any number of mutants. A case with no audit comes last. */
function shareLetThrough({ nonFixes, mutants }: Strength): number {
  if (!nonFixes && !mutants) return -1;
  return (nonFixes?.survived ?? 0) + (mutants ? 1 - mutants.rejected / mutants.tried : 0);
}
