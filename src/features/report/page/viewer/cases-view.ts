import { countWhere } from '../../../../lib/groups.js';
import { sum } from '../../../../lib/stats/summaries.js';
import { counted } from '../../../../lib/text.js';
import { type Address, casesAddress, FILTERS } from '../../address.js';
import { patches, whole } from '../../figures.js';
import { FLAG_MEANINGS, type Mark, OUTCOME_MEANINGS } from '../../glossary/verdicts.js';
import { addArrowKeys } from './arrow-keys.js';
import { type Child, element, link } from './dom.js';
import { createFilters } from './filters.js';
import { renderGrid, renderList } from './grid.js';
import { symbol } from './marks.js';
import { type Catalogue, filtersPatches, type Match, selectCases, selectSystems } from './selection.js';
import { termLabel } from './terms.js';

const MOST_ROWS = 50;
/** More would take long enough to draw that typing in the search would lag. */
const MOST_CELLS = 600;

/** The style sheet has the same limit. */
export const narrowScreen = matchMedia('(max-width: 44rem)');

export interface CasesView {
  root: HTMLElement;
  show(address: Address): void;
}

/** The filters stay in place while the results change, so that typing in them is never interrupted. */
export function createCasesView(catalogue: Catalogue): CasesView {
  const filters = createFilters(catalogue, narrowScreen.matches);
  const status = element('p', { role: 'status' });
  const results = element('div');
  const heading = element('h1', { tabindex: '-1' }, 'Cases and patches');
  const root = element('div', { class: 'cases-view' }, heading, filters.form, renderLegend(), status, results);

  const show = (address: Address): void => {
    const matches = selectCases(catalogue, address);
    const isFiltered = FILTERS.some((name) => address[name]);
    filters.show(address);
    status.replaceChildren(element('b', {}, describeMatches(matches, address)), ' ');
    if (isFiltered) status.append(link(casesAddress(), {}, 'Clear the filters'));
    results.replaceChildren(...(matches.length > 0 ? renderPage(catalogue, matches, address) : []));
  };
  return { root, show };
}

function renderLegend(): HTMLElement {
  const outcomes = Object.keys(OUTCOME_MEANINGS) as Mark[];
  return element(
    'ul',
    { class: 'legend' },
    outcomes.map((outcome) => element('li', {}, symbol(outcome), termLabel(outcome))),
  );
}

function describeMatches(matches: readonly Match[], { outcome, flag }: Address): string {
  if (matches.length === 0) return 'Nothing matches.';
  const count = sum(matches.map((match) => countWhere(match.patches, (patch) => patch.outcome !== 'missing')));
  const missing = sum(matches.map((match) => match.patches.length)) - count;
  const parts = outcome === 'missing' ? [] : [patches(count)];
  if (missing > 0) parts.push(`${whole(missing)} missing`);
  const meaning = FLAG_MEANINGS.get(flag ?? '');
  return `${parts.join(' and ')} in ${counted(matches.length, 'case')}.${meaning ? ` Each ${meaning}.` : ''}`;
}

function renderPage(catalogue: Catalogue, matches: readonly Match[], address: Address): Node[] {
  const systems = selectSystems(catalogue, address);
  const rows = Math.min(MOST_ROWS, Math.ceil(MOST_CELLS / systems.length));
  const pages = Math.ceil(matches.length / rows);
  const page = Math.min(pages, Math.max(1, Number.parseInt(address.page ?? '', 10) || 1));
  const shown = matches.slice((page - 1) * rows, page * rows);
  const area =
    narrowScreen.matches || filtersPatches(address) ? renderList(shown, address) : renderGrid(shown, systems, address);
  addArrowKeys(area);

  const hints: Child[] = [
    element('span', { class: 'keys' }, 'Arrow keys move among the results, Enter opens one, and / searches. '),
  ];
  if (area.querySelector('.tally')) {
    hints.push(
      filtersPatches(address)
        ? '×3 means that three samples match.'
        : '3/5 means that three of five samples are correct.',
    );
  }
  const turn = (label: string, to: number): Child =>
    to >= 1 && to <= pages && link({ ...address, page: String(to) }, { class: 'button' }, label);
  const pager = element(
    'p',
    { class: 'pager' },
    turn('Previous page', page - 1),
    `Page ${page} of ${pages}`,
    turn('Next page', page + 1),
  );
  return [element('p', { class: 'note' }, hints), area, ...(pages > 1 ? [pager] : [])];
}
