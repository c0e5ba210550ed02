import { narrowScreen } from './cases-view.js';
import { onClick } from './dom.js';
import { startNavigation } from './navigation.js';
import { currentAddress, startRouter } from './router.js';
import { startShortcuts } from './shortcuts.js';
import { startDefinitions } from './terms.js';
import { restoreTheme, startThemeButton } from './theme.js';
import { renderAddress } from './views.js';

document.documentElement.classList.add('has-script');
restoreTheme();

document.addEventListener('DOMContentLoaded', () => {
  startThemeButton();
  startNavigation();
  startDefinitions();
  startShortcuts();
  onClick('.show-all', showAllRows);
  narrowScreen.addEventListener('change', redrawResults);
  void startRouter(renderAddress);
});

/** A phone that is turned may have room for the grid, or lose it. */
function redrawResults(): void {
  const address = currentAddress();
  if (address.view === 'cases') void renderAddress(address);
}

function showAllRows(button: HTMLElement): void {
  const table = button.previousElementSibling as HTMLElement;
  table.classList.add('whole');
  table.focus({ preventScroll: true });
  button.remove();
}
