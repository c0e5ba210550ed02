import { distinct } from '../../lib/groups.js';
import { quote } from '../../lib/shell.js';
import type { TestRunner } from '../test-runner.js';
import { restoreCargoTestSettings } from './test-settings.js';

export const cargoTest: TestRunner = {
  manifests: ['Cargo.toml'],
  detect: () => ({
    name: 'cargo test',
    build: 'cargo build',
    report: 'cargo',
    repeats: 3,
    packages: [],
    holdsTests: (path) => /(^|\/)(tests\/[^/]+|src\/(.*\/)?tests?(\/.*)?)\.rs$/.test(path),
    test: testCommand,
  }),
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

function testCommand(files: readonly string[]): string {
  const targets = files.length > 0 ? distinct(files.map(targetOption)) : ['--tests'];
  return `cargo test --no-fail-fast ${targets.join(' ')}`;
}

function targetOption(file: string): string {
  const name = /(?:^|\/)tests\/([^/]+)\.rs$/.exec(file.replace(/(^|\/)src\/.*/, ''))?.[1];
  return name ? `--test ${quote(name)}` : '--lib';
}
