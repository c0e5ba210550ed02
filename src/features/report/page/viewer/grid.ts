import { type GridCase, type GridData, MARKS } from '../data.js';
import { openCandidate } from './candidate.js';
import { button, element } from './dom.js';
import { createFilters } from './filters.js';

const MOST_ROWS = 50;
const MOST_MARKS = 3000;

/** The case-by-system grid, a page of cases at a time. */
export function showGrid(root: HTMLElement, data: GridData): void {
  const area = element('div');
  const filters = createFilters(data, () => draw(0));
  const pageRows = rowsPerPage(data);

  function draw(first: number, focused?: string): void {
    const columns = filters.columns();
    const kept = [...data.cases.entries()].filter(([, spec]) => filters.keeps(spec, columns));
    const last = Math.min(kept.length, first + pageRows);
    const view = { systems: data.systems, columns, outcome: filters.outcome() };
    const table = createTable(kept.slice(first, last), view);

    const turn = (label: string, to: number): HTMLButtonElement | false =>
      to >= 0 && to < kept.length && button(label, () => draw(to, label), { 'data-turn': label });
    const status = kept.length === 0 ? 'No case matches.' : `Cases ${first + 1} to ${last} of ${kept.length}`;
    const pager = element(
      'p',
      { class: 'pager' },
      element('span', { role: 'status' }, status),
      turn('Previous', first - pageRows),
      turn('Next', last),
    );
    area.replaceChildren(element('div', { class: 'scroll' }, table), pager);
    if (focused) focusPagerButton(pager, focused);
  }
  root.replaceChildren(filters.form, area);
  draw(0);
}

/** What the filters leave of each row. */
interface GridView {
  systems: GridData['systems'];
  columns: readonly number[];
  /** Marks of any other outcome are dimmed. Empty for all outcomes. */
  outcome: string;
}

function rowsPerPage({ cases }: GridData): number {
  const marks = cases.flatMap(({ cells }) => cells).reduce((sum, cell) => sum + (cell?.length || 1), 0);
  const fitting = Math.floor((MOST_MARKS * cases.length) / marks);
  return Math.max(1, Math.min(MOST_ROWS, fitting));
}

function createTable(cases: readonly [number, GridCase][], view: GridView): HTMLElement {
  const heads = view.columns.map((column) =>
    element('th', { scope: 'col' }, element('span', {}, view.systems[column])),
  );
  const table = element(
    'table',
    { class: view.columns.length > 5 ? 'grid crowded' : 'grid' },
    element('thead', {}, element('tr', {}, element('th', { scope: 'col' }, 'case'), ...heads)),
    element('tbody', {}, ...cases.map(([index, spec]) => createRow(spec, index, view))),
  );
  table.querySelector('button')?.setAttribute('tabindex', '0');
  table.addEventListener('keydown', moveFocus);
  return table;
}

function createRow(spec: GridCase, index: number, view: GridView): Node {
  const about = [spec.language, ...spec.cwe];
  if (spec.isPocOnly) about.push('PoC only');
  const name = element('th', { scope: 'row' }, spec.id, element('small', {}, about.join(' · ')));
  return element('tr', {}, name, ...view.columns.map((column) => createCell(spec, index, column, view)));
}

function createCell(spec: GridCase, index: number, column: number, view: GridView): Node {
  const cell = spec.cells[column];
  const system = view.systems[column] ?? '';
  if (!cell) return element('td');
  if (cell.length === 0) {
    return element('td', {}, element('i', { class: 'mark missing', title: 'missing' }, MARKS.missing));
  }
  const buttons = cell.map(([sample, outcome]) => {
    const label = `${spec.id}, ${system}${cell.length > 1 ? `, sample ${sample}` : ''}: ${outcome}`;
    const dimmed = ['', outcome].includes(view.outcome) ? '' : ' dimmed';
    const open = (): void => void openCandidate({ index, spec, system, sample, outcome });
    return button(MARKS[outcome], open, {
      class: `mark ${outcome}${dimmed}`,
      title: label,
      'aria-label': label,
      tabindex: '-1',
    });
  });
  return element('td', {}, ...buttons);
}

/** The button that was pressed is gone on the first and the last page, and the other then takes the focus. */
function focusPagerButton(pager: HTMLElement, label: string): void {
  const same = pager.querySelector<HTMLElement>(`[data-turn=${label}]`);
  const target = same ?? pager.querySelector<HTMLElement>('[data-turn]');
  target?.focus();
}

/** The grid is one stop for Tab, and the arrows move within it. */
function moveFocus(event: KeyboardEvent): void {
  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  const current = event.target as HTMLButtonElement;
  const cell = current.closest('td');
  if (!step || !cell) return;
  const all = [...(event.currentTarget as HTMLElement).querySelectorAll('button')];
  const isVertical = event.key === 'ArrowUp' || event.key === 'ArrowDown';
  const startsCell = (other: HTMLElement): boolean =>
    other.closest('td')?.cellIndex === cell.cellIndex && !other.previousSibling;
  const line = isVertical ? all.filter(startsCell) : all;
  const next = line[line.indexOf(isVertical ? (cell.firstChild as HTMLButtonElement) : current) + step];
  event.preventDefault();
  if (!next) return;
  for (const other of all) other.tabIndex = other === next ? 0 : -1;
  next.focus();
}
