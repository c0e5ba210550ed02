import type { FileState } from '../../lib/diff/changes.js';
import { nodeAt } from '../../lib/documents.js';
import type { SettingsChange } from '../test-runner.js';
import { parseSettings, restoreTomlSettings, type SettingPath } from '../toml-settings.js';

/** Which tests there are, where they lie, what runs them, and the checks that they are compiled with. */
const SETTINGS: SettingPath[] = [
  [/^test$/],
  [/^package$/, /^autotests$/],
  [/^lib$/, /^(test|doctest|harness)$/],
  [/^profile$/, /^test$/],
  [/^profile$/, /^dev$/, /^(overflow-checks|debug-assertions|package)$/],
];

/** The patched Cargo.toml with the original's test settings. A library of the tests keeps its source too. */
export function restoreCargoTestSettings(change: SettingsChange): FileState {
  // A new crate has no tests that count, and `[[test]]` may name one that was left out.
  if (!change.before) return restoreTomlSettings(change, [[/^test$/]]);
  const before = parseSettings(change.before);
  const isIn = (table: string, name: string): boolean => name in nodeAt(before, table);
  const ofTests = { test: (name: string) => isIn('dev-dependencies', name) && !isIn('dependencies', name) };
  const sources = [
    [/^dev-dependencies$/, ofTests],
    [/^patch$/, /./, ofTests],
  ];
  const after = parseSettings(change.after);
  const isRedirected = Object.keys(nodeAt(before, 'dev-dependencies')).some((name) =>
    ['path', 'package'].some(
      (key) => nodeAt(before, 'dev-dependencies', name)[key] !== nodeAt(after, 'dev-dependencies', name)[key],
    ),
  );
  // Another version of such a library is left alone: Cargo.lock would name it too.
  return restoreTomlSettings(change, [...SETTINGS, ...(isRedirected ? sources : sources.slice(1))]);
}
