import type { FileState } from '../../lib/diff/changes.js';
import { restoreAsText, type SettingsChange } from '../test-runner.js';
import { parseSettings, restoreTomlSettings } from '../toml-settings.js';
import { restoreRunnerSections } from './ini-sections.js';

/** The keys that lead to the settings of pytest and of its plugins. */
const SETTINGS = [[/^tool$/, /^pytest\b/], [/^pytest\b/], [/^project$/, /^entry-points$/, /^pytest11$/]];

/** The patched pyproject.toml with the original's pytest settings. A broken one is left for pytest to refuse. */
export function restorePytestSettings(change: SettingsChange): FileState {
  // pytest 6 reads some files that are no TOML, so a broken one still gets its sections back.
  const patched = parseSettings(change.after) ? change.after : restoreAsText(change, restoreRunnerSections);
  return restoreTomlSettings({ ...change, after: patched }, SETTINGS);
}
