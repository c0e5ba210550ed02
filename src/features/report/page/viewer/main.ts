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
  narrowScreen.addEventListener('change', () => void renderAddress(currentAddress()));
  void startRouter(renderAddress);
});

function showAllRows(button: HTMLElement): void {
  const table = button.previousElementSibling as HTMLElement;
  table.classList.add('whole');
  table.focus({ preventScroll: true });
  button.remove();
}
