import { distinct } from '../../lib/groups.js';
import { quote } from '../../lib/shell.js';
import type { TestPlan } from '../test-runner.js';

export function cargoRecipe(): TestPlan {
  const targetOf = (file: string): string => {
    const name = /(?:^|\/)tests\/([^/]+)\.rs$/.exec(file.replace(/(^|\/)src\/.*/, ''))?.[1];
    return name ? `--test ${quote(name)}` : '--lib';
  };
  return {
    name: 'cargo test',
    build: 'cargo build',
    report: 'cargo',
    repeats: 3,
    packages: [],
    holdsTests: (path) => /(^|\/)(tests\/[^/]+|src\/(.*\/)?tests?(\/.*)?)\.rs$/.test(path),
    test: (files) =>
      `cargo test --no-fail-fast ${files.length > 0 ? distinct(files.map(targetOf)).join(' ') : '--tests'}`,
  };
}
