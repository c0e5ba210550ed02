import type { GridData } from '../data.js';
import { unpack } from './dom.js';
import { showGrid } from './grid.js';

const theme = document.getElementById('theme') as HTMLButtonElement;
let isDark = matchMedia('(prefers-color-scheme: dark)').matches;
const offerOther = (): void => theme.replaceChildren(isDark ? 'Light' : 'Dark');
theme.addEventListener('click', () => {
  isDark = !isDark;
  document.documentElement.style.colorScheme = isDark ? 'dark' : 'light';
  offerOther();
});
offerOther();
theme.hidden = false;

void unpack<GridData>('grid-data').then(
  (data) => data && showGrid(document.getElementById('explorer') as HTMLElement, data),
);
