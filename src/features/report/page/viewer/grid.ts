import { groupBy } from '../../../../lib/groups.js';
import type { Address } from '../../address.js';
import { element } from './dom.js';
import { caseHeading, patchesLink } from './marks.js';
import type { Match } from './selection.js';

/** With more systems than this, their names stand upright. */
const MOST_LEVEL_NAMES = 4;

/** Cases by systems. It scrolls by itself, so that the names of both stay in sight. */
export function renderGrid(matches: readonly Match[], systems: readonly string[], address: Address): HTMLElement {
  const heads = systems.map((system) => element('th', { scope: 'col', title: system }, element('span', {}, system)));
  const rows = matches.map(({ spec, patches }) => {
    const bySystem = groupBy(patches, ({ system }) => system);
    const cells = systems.map((system) => {
      const own = bySystem.get(system);
      return element('td', {}, own && patchesLink(own, address));
    });
    return element('tr', { class: 'match' }, element('th', { scope: 'row' }, caseHeading(spec, address)), cells);
  });
  const table = element(
    'table',
    { class: systems.length > MOST_LEVEL_NAMES ? 'grid crowded' : 'grid' },
    element('thead', {}, element('tr', {}, element('th', { scope: 'col' }, 'case'), heads)),
    element('tbody', {}, rows),
  );
  return element('div', { class: 'grid-area' }, table);
}

/** Each case with its patches named, in lines that wrap. So no match can be out of sight to the side. */
export function renderList(matches: readonly Match[], address: Address): HTMLElement {
  const items = matches.map(({ spec, patches }) => {
    const links = [...groupBy(patches, ({ system }) => system)].map(([system, own]) =>
      patchesLink(own, address, system),
    );
    return element(
      'li',
      { class: 'match' },
      element('div', {}, caseHeading(spec, address)),
      element('div', { class: 'chips' }, links),
    );
  });
  return element('ul', { class: 'case-list' }, items);
}
