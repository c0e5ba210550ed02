import { casesAddress } from '../../address.js';
import { visit } from './router.js';

/** Each key follows the link that matches its selector. */
const LINK_KEYS: Readonly<Record<string, string>> = { n: 'a[rel=next]', p: 'a[rel=prev]', Escape: 'a.up' };

export function startShortcuts(): void {
  document.addEventListener('keydown', (event) => {
    const isInField = (event.target as Element).matches('input, select');
    const isForBrowser = event.ctrlKey || event.metaKey || event.altKey;
    // Escape closes an open definition first.
    if (isInField || isForBrowser || document.querySelector(':popover-open')) return;
    const selector = LINK_KEYS[event.key];
    if (selector) document.querySelector<HTMLElement>(`#view ${selector}`)?.click();
    if (event.key === '/' && document.querySelector('nav .browse')) {
      event.preventDefault();
      void focusSearch();
    }
  });
}

async function focusSearch(): Promise<void> {
  const findSearch = (): HTMLElement | null => document.querySelector('input[type=search]');
  if (!findSearch()) await visit(casesAddress());
  findSearch()?.focus();
}
