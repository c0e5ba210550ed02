import { distinct } from '../../../../lib/groups.js';
import { type Address, type AddressKey, casesAddress } from '../../address.js';
import { CASE_GROUPS, RATED } from '../../glossary/case-groups.js';
import { FLAG_MEANINGS, OUTCOME_MEANINGS, REASON_MEANINGS } from '../../glossary/verdicts.js';
import { element } from './dom.js';
import { adjust, currentAddress } from './router.js';
import { ANY_FLAG, type Catalogue } from './selection.js';

type Option = [value: string, text: string];

interface Choice {
  key: AddressKey;
  label: string;
  /** What it says when nothing is chosen. */
  blank: string;
  options: Option[];
}

export interface Filters {
  form: HTMLElement;
  show(address: Address): void;
}

const STAGES: Option[] = [
  ['handed-in', 'was handed in'],
  ['scored', 'could be graded'],
  ['applies', 'applies'],
  ['builds', 'builds'],
  ['poc', 'stops the PoC'],
  ['neutralised', 'neutralises the flaw'],
  ['regression', 'passes the regression tests'],
  ['developer', 'passes everything'],
];

export function createFilters(catalogue: Catalogue, isNarrow: boolean): Filters {
  const search = element('input', {
    type: 'search',
    name: 'search',
    'aria-label': 'Search the cases',
    placeholder: 'Id, project, language, CWE or description',
  });
  const choices = listChoices(catalogue).map((choice) => ({ ...choice, select: createSelect(choice) }));
  const summary = element('summary');
  const fields = choices.map(({ label, key, select }) =>
    element('div', {}, element('label', { for: `filter-${key}` }, label), select),
  );
  const more = element('details', isNarrow ? {} : { open: '' }, summary, element('div', { class: 'choices' }, fields));
  const form = element('div', { class: 'filters', role: 'search' }, search, more);
  form.addEventListener('input', ({ target }) => applyField(target as HTMLInputElement | HTMLSelectElement));

  const show = (address: Address): void => {
    if (search.value !== (address.search ?? '')) search.value = address.search ?? '';
    for (const { key, select } of choices) {
      choose(select, address[key] ?? '');
      if (key === 'against') select.disabled = !address.system;
    }
    const chosen = choices.filter(({ key }) => address[key]).map(({ select }) => select.selectedOptions[0]?.text);
    summary.textContent = chosen.length > 0 ? `Filters: ${chosen.join('; ')}` : 'Filters';
  };
  return { form, show };
}

function applyField({ name, value }: HTMLInputElement | HTMLSelectElement): void {
  const before = currentAddress();
  const after = casesAddress({ ...before, [name]: value, page: undefined });
  if (!after.system) after.against = undefined;
  // Back should undo a whole search, and not one letter of it.
  const isTyping = name === 'search' && before.search !== undefined && value !== '';
  void adjust(after, isTyping ? 'replace' : 'push');
}

function createSelect({ key, blank, options }: Choice): HTMLSelectElement {
  const all: Option[] = [['', blank], ...options];
  return element(
    'select',
    { name: key, id: `filter-${key}` },
    all.map(([value, text]) => element('option', { value }, text)),
  );
}

/** A link may ask for what this report lacks. The field shows that too, or the reader could not see why nothing matches. */
function choose(select: HTMLSelectElement, value: string): void {
  const isOffered = [...select.options].some((option) => option.value === value);
  if (!isOffered) select.append(element('option', { value }, value));
  select.value = value;
  select.classList.toggle('chosen', value !== '');
}

function listChoices({ systems, cases, verdicts }: Catalogue): Choice[] {
  const plain = (values: readonly string[]): Option[] => distinct(values).map((value) => [value, value]);
  const sorted = (values: string[]): Option[] => plain(values.sort(new Intl.Collator('en', { numeric: true }).compare));
  const groups: Option[] = Object.entries(CASE_GROUPS).filter(([group]) => cases.some((spec) => spec.group === group));
  if (cases.some(({ group }) => group === 'poc-only')) groups.push([RATED, 'counted in the rates']);
  const reasons = [...REASON_MEANINGS].filter(([reason]) => verdicts.some((one) => one.reason === reason));
  const flags = [...FLAG_MEANINGS.keys()].filter((flag) => verdicts.some((one) => one.flags.includes(flag)));
  return [
    { key: 'group', label: 'Cases', blank: 'all', options: groups },
    { key: 'language', label: 'Language', blank: 'any', options: sorted(cases.map(({ language }) => language)) },
    { key: 'cwe', label: 'Weakness', blank: 'any', options: sorted(cases.flatMap(({ cwe }) => cwe)) },
    { key: 'system', label: 'System', blank: 'all', options: plain(systems) },
    { key: 'against', label: 'Where it differs from', blank: 'no other system', options: plain(systems) },
    { key: 'outcome', label: 'Outcome', blank: 'any', options: plain(Object.keys(OUTCOME_MEANINGS)) },
    { key: 'reason', label: 'Reason', blank: 'any', options: reasons },
    { key: 'flag', label: 'Flag', blank: 'flagged or not', options: [[ANY_FLAG, 'any flag'], ...plain(flags)] },
    { key: 'passes', label: 'The patch at least', blank: 'anything', options: STAGES },
    {
      key: 'sort',
      label: 'Order',
      blank: 'by id',
      options: [
        ['hardest', 'hardest first'],
        ['easiest', 'easiest first'],
      ],
    },
  ];
}
