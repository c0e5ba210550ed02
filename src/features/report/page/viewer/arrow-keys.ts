/** Makes the links of `area` one stop for Tab. The arrows move among them, and between its rows. */
export function addArrowKeys(area: HTMLElement): void {
  const links = [...area.querySelectorAll('a')];
  let stop = links[0];
  for (const link of links) link.tabIndex = link === stop ? 0 : -1;

  area.addEventListener('focusin', ({ target }) => {
    if (!(target instanceof HTMLAnchorElement) || !stop) return;
    stop.tabIndex = -1;
    stop = target;
    stop.tabIndex = 0;
  });
  area.addEventListener('keydown', (event) => {
    // Alt with an arrow is the browser's Back and Forward.
    if (!stop || !event.key.startsWith('Arrow') || event.altKey || event.metaKey) return;
    event.preventDefault();
    const step = event.key === 'ArrowLeft' || event.key === 'ArrowUp' ? -1 : 1;
    const isVertical = event.key === 'ArrowUp' || event.key === 'ArrowDown';
    const next = isVertical ? findInNextRow(stop, step) : links[links.indexOf(stop) + step];
    next?.focus();
  });
}

/** The link that is nearest to this one's column. */
function findInNextRow(from: HTMLElement, step: 1 | -1): HTMLElement | undefined {
  const row = from.closest('.match');
  const nextRow = step > 0 ? row?.nextElementSibling : row?.previousElementSibling;
  const links = [...(nextRow?.querySelectorAll('a') ?? [])];
  if (from.matches('.case')) return links[0];
  const { left } = from.getBoundingClientRect();
  const distance = (link: HTMLElement): number => Math.abs(link.getBoundingClientRect().left - left);
  return links.slice(1).sort((a, b) => distance(a) - distance(b))[0];
}
