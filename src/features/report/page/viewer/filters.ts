import { type GridCase, type GridData, MARKS } from '../data.js';
import { element } from './dom.js';

export interface Filters {
  form: HTMLElement;
  /** The outcome asked for, or the empty text. */
  outcome(): string;
  columns(): number[];
  keeps(spec: GridCase, columns: readonly number[]): boolean;
}

export function createFilters({ systems, cases }: GridData, onChange: () => void): Filters {
  const choice = (name: string, values: readonly string[]): HTMLSelectElement =>
    element(
      'select',
      { 'aria-label': name },
      element('option', { value: '' }, `any ${name}`),
      ...[...new Set(values)].map((value) => element('option', { value }, value)),
    );
  const search = element('input', { type: 'search', placeholder: 'Find a case', 'aria-label': 'Find a case' });
  const language = choice('language', cases.map((spec) => spec.language).sort());
  const weakness = choice(
    'weakness',
    cases.flatMap(({ cwe }) => cwe).sort(new Intl.Collator('en', { numeric: true }).compare),
  );
  const system = choice('system', systems);
  const outcome = choice('outcome', Object.keys(MARKS));
  const form = element('div', { class: 'filters', role: 'search' }, search, language, weakness, system, outcome);
  form.addEventListener('input', onChange);
  document.addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target === search || document.querySelector('dialog[open]')) return;
    event.preventDefault();
    search.focus();
  });

  const hasOutcome = (cell: GridCase['cells'][number] | undefined): boolean =>
    outcome.value === 'missing' ? cell?.length === 0 : Boolean(cell?.some(([, found]) => found === outcome.value));
  return {
    form,
    outcome: () => outcome.value,
    columns: () => (system.selectedIndex > 0 ? [system.selectedIndex - 1] : [...systems.keys()]),
    keeps: (spec, columns) =>
      spec.id.toLowerCase().includes(search.value.trim().toLowerCase()) &&
      [spec.language, ''].includes(language.value) &&
      [...spec.cwe, ''].includes(weakness.value) &&
      (outcome.value === '' || columns.some((column) => hasOutcome(spec.cells[column]))),
  };
}
