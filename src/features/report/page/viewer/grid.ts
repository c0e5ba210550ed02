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
  const marks = data.cases.reduce(
    (sum, { cells }) => sum + cells.reduce((own, cell) => own + (cell?.length || 1), 0),
    0,
  );
  const pageRows = Math.max(1, Math.min(MOST_ROWS, Math.floor((MOST_MARKS * data.cases.length) / marks)));

  const cellOf = (spec: GridCase, index: number, column: number): Node => {
    const cell = spec.cells[column];
    const system = data.systems[column] ?? '';
    if (!cell) return element('td');
    if (cell.length === 0)
      return element('td', {}, element('i', { class: 'mark missing', title: 'missing' }, MARKS.missing));
    const buttons = cell.map(([sample, outcome]) => {
      const label = `${spec.id}, ${system}${cell.length > 1 ? `, sample ${sample}` : ''}: ${outcome}`;
      const dimmed = ['', outcome].includes(filters.outcome()) ? '' : ' dimmed';
      const open = (): void => void openCandidate({ index, spec, system, sample, outcome });
      return button(MARKS[outcome], open, {
        class: `mark ${outcome}${dimmed}`,
        title: label,
        'aria-label': label,
        tabindex: '-1',
      });
    });
    return element('td', {}, ...buttons);
  };
  const rowOf = ([index, spec]: [number, GridCase], columns: readonly number[]): Node => {
    const about = [spec.language, ...spec.cwe, ...(spec.isPocOnly ? ['PoC only'] : [])].join(' · ');
    const name = element('th', { scope: 'row' }, spec.id, element('small', {}, about));
    return element('tr', {}, name, ...columns.map((column) => cellOf(spec, index, column)));
  };

  function draw(first: number, focused?: string): void {
    const columns = filters.columns();
    const kept = [...data.cases.entries()].filter(([, spec]) => filters.keeps(spec, columns));
    const last = Math.min(kept.length, first + pageRows);
    const heads = columns.map((column) => element('th', { scope: 'col' }, element('span', {}, data.systems[column])));
    const table = element(
      'table',
      { class: columns.length > 5 ? 'grid crowded' : 'grid' },
      element('thead', {}, element('tr', {}, element('th', { scope: 'col' }, 'case'), ...heads)),
      element('tbody', {}, ...kept.slice(first, last).map((entry) => rowOf(entry, columns))),
    );
    const turn = (label: string, to: number): HTMLButtonElement | false =>
      to >= 0 && to < kept.length && button(label, () => draw(to, label), { 'data-turn': label });
    const status = kept.length === 0 ? 'No case matches.' : `Cases ${first + 1} to ${last} of ${kept.length}`;
    area.replaceChildren(
      element('div', { class: 'scroll' }, table),
      element(
        'p',
        { class: 'pager' },
        element('span', { role: 'status' }, status),
        turn('Previous', first - pageRows),
        turn('Next', last),
      ),
    );
    table.querySelector('button')?.setAttribute('tabindex', '0');
    table.addEventListener('keydown', moveFocus);
    if (focused)
      (
        area.querySelector<HTMLElement>(`[data-turn=${focused}]`) ?? area.querySelector<HTMLElement>('[data-turn]')
      )?.focus();
  }
  root.replaceChildren(filters.form, area);
  draw(0);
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
