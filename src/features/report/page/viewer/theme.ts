import { byId } from './dom.js';

type Theme = 'light' | 'dark';

const STORAGE_KEY = 'patchassay-theme';
const prefersDark = matchMedia('(prefers-color-scheme: dark)');

/** Runs before the page is drawn, so that it never flashes in the other theme. */
export function restoreTheme(): void {
  const stored = withStorage((storage) => storage.getItem(STORAGE_KEY));
  if (stored === 'light' || stored === 'dark') document.documentElement.style.colorScheme = stored;
}

export function startThemeButton(): void {
  const button = byId('theme');
  const offerOther = (): void => button.replaceChildren(otherTheme() === 'dark' ? 'Dark' : 'Light');
  button.addEventListener('click', () => {
    const theme = otherTheme();
    document.documentElement.style.colorScheme = theme;
    withStorage((storage) => storage.setItem(STORAGE_KEY, theme));
    offerOther();
  });
  prefersDark.addEventListener('change', offerOther);
  offerOther();
}

function otherTheme(): Theme {
  const chosen = document.documentElement.style.colorScheme;
  const isDark = chosen ? chosen === 'dark' : prefersDark.matches;
  return isDark ? 'light' : 'dark';
}

/** A browser may refuse storage to a local file. The choice then lasts until the page is closed. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
