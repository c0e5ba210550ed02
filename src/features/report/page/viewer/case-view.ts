import { countWhere, groupBy } from '../../../../lib/groups.js';
import { counted } from '../../../../lib/text.js';
import { type Address, casesAddress } from '../../address.js';
import { listed, patches } from '../../figures.js';
import { explainVerdict } from '../../glossary/verdicts.js';
import { type CaseDetails, PACK_IDS } from '../data.js';
import { renderDiff } from './diff.js';
import { type Child, element, link } from './dom.js';
import { addressOfPatch, symbol } from './marks.js';
import type { Case, Patch } from './selection.js';
import { termLabel, withTerms } from './terms.js';
import { unpack } from './unpack.js';

export async function renderCase(spec: Case, address: Address): Promise<HTMLElement> {
  const details = await unpack<CaseDetails>(PACK_IDS.details(spec.position));
  return element(
    'article',
    {},
    element('p', { class: 'trail' }, linkToCases(address)),
    element('h1', { tabindex: '-1' }, spec.id, spec.project && element('span', {}, ` ${spec.project}`)),
    element('p', { class: 'lead' }, withTerms(describeOutcome(spec))),
    spec.description && element('p', {}, spec.description),
    element('h2', {}, 'How strong is this case?'),
    details && element('p', {}, withTerms(details.strength.join(' '))),
    renderFacts([['language', spec.language], ['CWE', spec.cwe.join(', ') || 'not known'], ...(details?.facts ?? [])]),
    element('h2', {}, 'What did each system do?'),
    renderPatches(spec, address),
    details && renderReference(details),
  );
}

export function linkToCases(address: Address): HTMLElement {
  const back = casesAddress({ ...address, case: undefined, by: undefined, sample: undefined });
  return link(back, { class: 'up' }, 'Cases and patches');
}

export function renderReference({ reference = [] }: CaseDetails): HTMLElement {
  return renderDiff('The reference fix', reference, 'The store does not have it, because the case has not been run.');
}

function describeOutcome({ group, patches: all }: Case): string {
  if (group === 'unanswered') return 'No system answered this case. The rates count it as not fixed.';
  if (group === 'unscored') return 'No patch for this case could be graded. The rates count it as not fixed.';
  if (group === 'other-base') {
    return 'Every patch was written for another version of the code, so this case says nothing about the systems. The rates count it as not fixed.';
  }
  const bySystem = [...groupBy(all, ({ system }) => system)];
  const fixers = bySystem
    .filter(([, own]) => own.some(({ outcome }) => outcome === 'correct'))
    .map(([system]) => system);
  const systems = counted(bySystem.length, 'system');
  if (group === 'poc-only')
    return `This case is PoC only, and stays out of the rates. It was passed by ${fixers.length} of ${systems}.`;
  if (fixers.length > 0) return `This case was fixed by ${fixers.length} of ${systems}: ${listed(fixers)}.`;
  const stopping = countWhere(all, ({ passes }) => passes.includes('poc'));
  return `No system fixed this case. ${stopping > 0 ? `${patches(stopping)} stopped the PoC, and then failed a later check.` : 'No patch stopped the PoC.'}`;
}

function renderFacts(facts: readonly (readonly [string, string])[]): HTMLElement {
  const items = facts.map(([name, value]) =>
    element('div', {}, element('dt', {}, termLabel(name)), element('dd', {}, value)),
  );
  return element('dl', { class: 'terms' }, items);
}

function renderPatches({ patches: all }: Case, address: Address): HTMLElement {
  const items = [...groupBy(all, ({ system }) => system)].map(([system, own]) => {
    const lines = [...groupBy(own, explainVerdict)].map(([why, alike]) => {
      const links = alike.map((patch) => sampleLink(patch, address, own.length > 1));
      return element('div', {}, links, renderExplanation(why, alike));
    });
    return element('div', {}, element('dt', {}, system), element('dd', {}, lines));
  });
  return element('dl', { class: 'terms attempts' }, items);
}

function renderExplanation(why: string, alike: readonly Patch[]): Child {
  const flags = [...new Set(alike.flatMap((patch) => patch.flags))];
  const tags = flags.flatMap((flag) => [' ', element('small', { class: 'flag' }, termLabel(flag))]);
  return element('span', {}, `The patch ${why}.`, tags);
}

export function sampleLink(patch: Patch, address: Address, isOneOfSeveral: boolean): HTMLAnchorElement {
  const title = isOneOfSeveral
    ? `${patch.outcome}: sample ${patch.sample} of ${patch.system}`
    : `${patch.outcome}: ${patch.system}`;
  const caption = isOneOfSeveral ? String(patch.sample) : patch.outcome;
  return link(addressOfPatch(patch, address), { class: 'patches', title }, symbol(patch.outcome), caption);
}
