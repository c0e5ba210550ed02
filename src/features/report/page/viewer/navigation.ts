import { byId, onClick } from './dom.js';

/** A section is the current one once its top is in this upper share of the window. */
const READING_LINE = 0.3;

export function startNavigation(): void {
  const menu = byId('menu');
  const isOpen = (): boolean => menu.ariaExpanded === 'true';
  const setOpen = (open: boolean): void => menu.setAttribute('aria-expanded', String(open));
  menu.addEventListener('click', () => setOpen(!isOpen()));
  onClick('a, main', () => setOpen(false));
  menu.parentElement?.addEventListener('keydown', (event) => {
    if (event.key !== 'Escape' || !isOpen()) return;
    event.stopPropagation();
    setOpen(false);
    menu.focus();
  });
  onClick('#skip', () => document.querySelector<HTMLElement>('main > :not([hidden]) h1')?.focus());
  addEventListener('scroll', markCurrentLink, { passive: true });
}

export function markCurrentLink(): void {
  const current = `#${byId('summary').hidden ? 'cases' : findCurrentSection()}`;
  for (const link of byId('navigation').querySelectorAll('a')) link.ariaCurrent = String(link.hash === current);
}

function findCurrentSection(): string | undefined {
  const sections = [...document.querySelectorAll('#summary > section')];
  const reached = sections.findLast((section) => section.getBoundingClientRect().top < READING_LINE * innerHeight);
  return (reached ?? sections[0])?.id;
}
