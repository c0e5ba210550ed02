import type { TestRunner } from '../test-runner.js';
import { planCargoTests } from './test-plan.js';
import { restoreCargoTestSettings } from './test-settings.js';

export const cargoTest: TestRunner = {
  manifests: ['Cargo.toml'],
  detect: planCargoTests,
  holdsTestSettings: (path) => /(^|\/)Cargo\.toml$/.test(path),
  restoreTestSettings: restoreCargoTestSettings,
  protects: {
    settings: ['**/.cargo/**', '**/.config/nextest.toml'],
    settingsInOwnLanguage: ['**/rust-toolchain{,.toml}'],
  },
  missingNamePatterns: {
    certain: [/error\[E\d{4}\]/, /^error: could not compile/m],
    identifiers: [/error(?:\[E\d+\])?: (?:cannot find|unresolved import|no [\w ]+ named)[\w ,]* `(?:\w+::)*(\w+)`/],
    unbuilt: [/^error(\[E\d+\]|: could not compile)/m],
  },
};
