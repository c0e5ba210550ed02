import { once } from '../../../../lib/memo.js';
import type { Address } from '../../address.js';
import { PACK_IDS, type PageIndex } from '../data.js';
import { linkToCases, renderCase } from './case-view.js';
import { createCasesView } from './cases-view.js';
import { byId, element } from './dom.js';
import { markCurrentLink } from './navigation.js';
import { renderPatch } from './patch-view.js';
import { expandIndex } from './selection.js';
import { unpack } from './unpack.js';

const VIEWS = ['cases', 'case', 'patch'];
const TITLE = 'patchassay report';

const loadCatalogue = once(async () => {
  const index = await unpack<PageIndex>(PACK_IDS.index);
  const catalogue = expandIndex(index ?? { systems: [], verdicts: [], cases: [] });
  return { catalogue, casesView: createCasesView(catalogue) };
});

let latest: Address | undefined;

/** Resolves to the heading of what it drew, or to nothing if the reader has gone elsewhere meanwhile. */
export async function renderAddress(address: Address): Promise<HTMLElement | undefined> {
  latest = address;
  const content = VIEWS.includes(address.view) ? await buildView(address) : undefined;
  if (latest !== address) return undefined;

  const view = byId('view');
  if (!content) view.replaceChildren();
  else if (!content.isConnected) view.replaceChildren(content);
  view.hidden = !content;
  byId('summary').hidden = !view.hidden;
  markCurrentLink();

  const heading = content?.querySelector('h1');
  document.title = heading ? `${heading.textContent} · ${TITLE}` : TITLE;
  return heading ?? findSectionHeading(address.view);
}

function findSectionHeading(id: string): HTMLElement | undefined {
  const section = document.getElementById(id)?.closest('#summary > section') ?? byId('summary');
  return section.querySelector<HTMLElement>('h1, h2') ?? undefined;
}

async function buildView(address: Address): Promise<HTMLElement> {
  const { catalogue, casesView } = await loadCatalogue();
  if (address.view === 'cases') {
    casesView.show(address);
    return casesView.root;
  }
  const spec = catalogue.cases.find(({ id }) => id === address.case);
  if (spec && address.view === 'case') return renderCase(spec, address);
  const ofSystem = spec?.patches.filter(({ system }) => system === address.by);
  const patch = ofSystem?.find(({ sample }) => address.sample === undefined || String(sample) === address.sample);
  if (spec && patch) return renderPatch(catalogue, spec, patch, address);
  return element(
    'article',
    {},
    element('h1', { tabindex: '-1' }, `This report has no such ${address.view}`),
    element('p', {}, 'The link may be for another report. ', linkToCases({ view: 'cases' })),
  );
}
