import { countBy, countWhere } from '../../../../lib/groups.js';
import { type Address, caseAddress, patchAddress } from '../../address.js';
import { CASE_GROUPS } from '../../glossary/case-groups.js';
import type { Mark } from '../../glossary/verdicts.js';
import { SYMBOLS } from '../data.js';
import { type Child, element, link } from './dom.js';
import { type Case, filtersPatches, type Patch } from './selection.js';

export function symbol(outcome: Mark): HTMLElement {
  return element('i', { class: `mark ${outcome}`, 'aria-hidden': 'true', 'data-symbol': SYMBOLS[outcome] });
}

/** The filters go along, so that the next patch and the way back keep to them. */
export function addressOfPatch(patch: Patch, from: Address): Address {
  return { ...from, ...patchAddress(patch) };
}

export function addressOfCase(id: string, from: Address): Address {
  return { ...from, by: undefined, sample: undefined, ...caseAddress(id) };
}

/** One system's patches for one case, as a link to the first. Several show as a count over a bar of their outcomes. */
export function patchesLink(patches: readonly Patch[], address: Address, caption?: string): HTMLAnchorElement {
  const first = patches[0] as Patch;
  const counts = [...countBy(patches, ({ outcome }) => outcome)];
  const outcomes = counts.map(([outcome, count]) => (patches.length > 1 ? `${count} ${outcome}` : outcome));
  const picture = patches.length > 1 ? tally(patches, counts, filtersPatches(address)) : symbol(first.outcome);
  // What is spoken starts with what is shown, for those who steer by voice.
  const shownCount = patches.length > 1 ? `${picture.textContent} ` : '';
  const title = `${first.system} on ${first.case}: ${outcomes.join(', ')}`;
  return link(
    addressOfPatch(first, address),
    { class: 'patches', title, 'aria-label': shownCount + title },
    picture,
    caption && ` ${caption}`,
  );
}

function tally(patches: readonly Patch[], counts: [Mark, number][], isFiltered: boolean): HTMLElement {
  const order = Object.keys(SYMBOLS);
  const parts = counts
    .sort(([a], [b]) => order.indexOf(a) - order.indexOf(b))
    .map(([outcome, count]) => element('i', { class: outcome, style: `flex:${count}` }));
  const correct = countWhere(patches, ({ outcome }) => outcome === 'correct');
  const text = isFiltered ? `×${patches.length}` : `${correct}/${patches.length}`;
  return element('span', { class: 'tally' }, text, element('span', {}, parts));
}

/** The name of a case, and what a reader picks it by. */
export function caseHeading(spec: Case, address: Address): Child[] {
  const name = link(addressOfCase(spec.id, address), { class: 'case' }, spec.id);
  const isRemarkable = !spec.group.startsWith('fixed-by');
  return [
    name,
    spec.project && element('b', { class: 'project' }, ` ${spec.project}`),
    element(
      'small',
      {},
      [spec.language, ...spec.cwe].join(' · '),
      isRemarkable && element('em', {}, ` · ${CASE_GROUPS[spec.group]}`),
    ),
  ];
}
