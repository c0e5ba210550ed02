import { quote } from '../../../../lib/shell.js';
import type { Address } from '../../address.js';
import { whole } from '../../figures.js';
import { explainVerdict, FLAG_MEANINGS } from '../../glossary/verdicts.js';
import { type CaseDetails, PACK_IDS, type PatchDetails, type PatchTexts, type TitledList } from '../data.js';
import { linkToCases, renderReference, sampleLink } from './case-view.js';
import { renderDiff } from './diff.js';
import { byId, type Child, element, link } from './dom.js';
import { renderLog } from './log.js';
import { addressOfCase, addressOfPatch, symbol } from './marks.js';
import { type Case, type Catalogue, type Patch, selectCases } from './selection.js';
import { termLabel, withTerms } from './terms.js';
import { unpack } from './unpack.js';

const PHASE_NAMES: Readonly<Record<string, string>> = {
  poc: 'PoC',
  regression: 'regression tests',
  developer: "developer's test",
  controls: "case's own trial run",
};
const STATUS_NAMES: Readonly<Record<string, string>> = {
  pass: 'passed',
  fail: 'failed',
  'not-run': 'not reached',
  'shows-flaw': 'shows the flaw',
};

export async function renderPatch(
  catalogue: Catalogue,
  spec: Case,
  patch: Patch,
  address: Address,
): Promise<HTMLElement> {
  const details = await unpack<CaseDetails>(PACK_IDS.details(spec.position));
  const own = details?.patches.find(({ system, sample }) => system === patch.system && sample === patch.sample);
  const batch = own && (await unpack<PatchTexts[]>(PACK_IDS.texts(spec.position, own.texts[0])));
  const texts = own && batch?.[own.texts[1]];
  const samples = spec.patches.filter(({ system }) => system === patch.system);
  const caseName = spec.project ? `${spec.id} (${spec.project})` : spec.id;
  return element(
    'article',
    {},
    element(
      'div',
      { class: 'trail' },
      element('span', {}, linkToCases(address), ' › ', link(addressOfCase(spec.id, address), {}, caseName)),
      renderSteps(catalogue, patch, address),
    ),
    element(
      'h1',
      { tabindex: '-1' },
      patch.system,
      element('span', {}, `${samples.length > 1 ? `, sample ${patch.sample},` : ''} on ${spec.id}`),
    ),
    renderVerdict(patch, own, texts?.log !== undefined),
    samples.length > 1 && renderSamples(samples, patch, address),
    spec.description && element('p', { class: 'note' }, `The flaw: ${spec.description}`),
    own?.failures.flatMap((list) => renderTitledList(list)),
    renderFlags(patch),
    texts ? renderTexts(texts, details as CaseDetails) : patch.outcome !== 'missing' && renderAbsence(patch),
    own?.remarks.flatMap((list) => renderTitledList(list, withTerms)),
  );
}

function renderVerdict(patch: Patch, details: PatchDetails | undefined, hasLog: boolean): HTMLElement {
  const phases = details?.phases.map(([phase, status]) =>
    element('li', { class: status }, termLabel(PHASE_NAMES[phase] ?? phase), ` ${STATUS_NAMES[status]}`),
  );
  const hasRun = details?.phases.some(([, status]) => status !== 'not-run');
  return element(
    'div',
    { class: 'verdict' },
    element(
      'p',
      { class: 'lead' },
      symbol(patch.outcome),
      element('b', {}, `${patch.outcome}: `),
      withTerms(`This patch ${explainVerdict(patch)}.`),
    ),
    hasRun && element('ol', { class: 'phases' }, phases),
    details && patch.outcome !== 'correct' && element('p', { class: 'note' }, `In detail: ${details.detail}`),
    hasLog && element('p', {}, createLogButton()),
  );
}

/** A long diff stands between the verdict and the log. */
function createLogButton(): HTMLElement {
  const button = element('button', { type: 'button' }, 'Go to the log');
  button.addEventListener('click', () => {
    byId('log').scrollIntoView();
    byId('log').focus();
  });
  return button;
}

/** The patches before and after this one, among those that the filters leave. */
function renderSteps(catalogue: Catalogue, patch: Patch, address: Address): Child {
  const all = selectCases(catalogue, address).flatMap(({ patches }) => patches);
  const matches = patch.outcome === 'missing' ? all : all.filter(({ outcome }) => outcome !== 'missing');
  const position = matches.indexOf(patch);
  if (position < 0 || matches.length < 2) return undefined;
  const step = (label: string, rel: string, key: string, to: Patch | undefined): Child =>
    to && link(addressOfPatch(to, address), { class: 'button', rel, title: `The key ${key} does the same` }, label);
  return element(
    'span',
    { class: 'pager' },
    step('Previous', 'prev', 'p', matches[position - 1]),
    `${whole(position + 1)} of ${whole(matches.length)}`,
    step('Next', 'next', 'n', matches[position + 1]),
  );
}

function renderSamples(samples: readonly Patch[], current: Patch, address: Address): HTMLElement {
  const links = samples.map((sample) => {
    const made = sampleLink(sample, address, true);
    if (sample === current) made.ariaCurrent = 'page';
    return made;
  });
  return element('p', { class: 'chips' }, 'Samples: ', links);
}

/** The names of tests are left plain, because their words are the project's and not ours. */
function renderTitledList([title, items]: TitledList, renderItem = (item: string): Child[] => [item]): Child[] {
  return [
    element('h2', {}, title),
    element(
      'ul',
      {},
      items.map((item) => element('li', {}, renderItem(item))),
    ),
  ];
}

function renderFlags({ flags }: Patch): Child[] {
  const items = flags.map((flag) => `${flag}: the patch ${FLAG_MEANINGS.get(flag) ?? 'has this flag'}.`);
  return flags.length > 0 ? renderTitledList(['Flags, which never change the verdict', items], withTerms) : [];
}

function renderTexts({ isApplied, files, log, transcript }: PatchTexts, details: CaseDetails): Child[] {
  const change = renderDiff(isApplied ? 'The changes that were tested' : 'What was handed in', files, 'Nothing.');
  return [
    element('div', { class: 'panes' }, change, renderReference(details)),
    log && element('h2', { id: 'log', tabindex: '-1' }, `Log of the ${PHASE_NAMES[log.phase] ?? log.phase}`),
    log && renderLog(log),
    transcript &&
      element('details', {}, element('summary', {}, "The agent's transcript"), element('pre', {}, transcript)),
  ];
}

function renderAbsence({ case: id, system, sample }: Patch): HTMLElement {
  const command = (...words: string[]): HTMLElement =>
    element('code', {}, ['patchassay', ...words].map(quote).join(' '));
  return element(
    'p',
    { class: 'warning' },
    "To stay small, this file leaves out this patch's diff and log. Whoever has the store can print them with ",
    command('show', '--sample', String(sample), '--', id, system),
    ', or make a page that holds them with ',
    command('report', `--case=${id}`, '--html', 'case.html'),
    '.',
  );
}
