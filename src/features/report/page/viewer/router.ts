import { type Address, formatAddress, parseAddress } from '../../address.js';
import { onClick } from './dom.js';

/** Draws what an address names, and resolves to the heading that a new visit starts at. */
export type Render = (address: Address) => Promise<HTMLElement | undefined>;

/** Where the reader was in one entry of the history. */
interface Position {
  top: number;
  /** Of the grid, which scrolls by itself. */
  grid?: { top: number; left: number };
  focusedLink?: string;
}

const positions = new Map<string, Position>();
let currentEntry = '';
let render: Render;

export function currentAddress(): Address {
  return parseAddress(location.hash);
}

export async function startRouter(renderAddress: Render): Promise<void> {
  render = renderAddress;
  onClick('a[href^="#"]', (target, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    void visit(parseAddress((target as HTMLAnchorElement).hash));
  });
  addEventListener('popstate', () => void returnToEntry());
  // The browser would scroll before a view is drawn. It is still the one to restore a reloaded page.
  addEventListener('pagehide', () => {
    history.scrollRestoration = 'auto';
  });
  identifyEntry();
  await render(currentAddress());
}

/** Goes to another view, and starts at its heading. */
export async function visit(address: Address): Promise<void> {
  const left = currentAddress();
  record(address, 'push');
  startAt(await render(address));
  // A reader who goes up from a patch goes on from its place in the list.
  if (left.view === 'patch' && address.view === 'cases') findLink(formatAddress(left))?.focus();
}

/** Changes the view where it stands, as a filter does. */
export async function adjust(address: Address, how: 'push' | 'replace' = 'push'): Promise<void> {
  record(address, how);
  await render(address);
}

function record(address: Address, how: 'push' | 'replace'): void {
  savePosition();
  history.scrollRestoration = 'manual';
  const hash = formatAddress(address);
  if (how === 'push' && hash !== location.hash) history.pushState(null, '', hash);
  else history.replaceState(history.state, '', hash);
  identifyEntry();
}

async function returnToEntry(): Promise<void> {
  savePosition();
  identifyEntry();
  const position = positions.get(currentEntry);
  const heading = await render(currentAddress());
  if (position && heading) restorePosition(position);
  else startAt(heading);
}

function identifyEntry(): void {
  if (typeof history.state !== 'string') history.replaceState(String(Math.random()), '');
  currentEntry = history.state;
}

function startAt(heading: HTMLElement | undefined): void {
  if (!heading) return;
  if (heading.tagName === 'H1') scrollTo(0, 0);
  else heading.scrollIntoView();
  heading.focus({ preventScroll: true });
}

function savePosition(): void {
  const grid = document.querySelector('.grid-area');
  positions.set(currentEntry, {
    top: scrollY,
    grid: grid ? { top: grid.scrollTop, left: grid.scrollLeft } : undefined,
    focusedLink: document.activeElement?.closest('main a')?.getAttribute('href') ?? undefined,
  });
}

function findLink(href: string | undefined): HTMLElement | undefined {
  const links = [...document.querySelectorAll<HTMLElement>('main > :not([hidden]) a')];
  return links.find((link) => link.getAttribute('href') === href);
}

function restorePosition({ top, grid, focusedLink }: Position): void {
  findLink(focusedLink)?.focus({ preventScroll: true });
  if (grid) document.querySelector('.grid-area')?.scrollTo(grid);
  scrollTo(0, top);
}
